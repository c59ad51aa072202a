#include "analysis/diagnoses/explain.h"
#include "base/environment.h"
#include "base/files.h"
#include "base/os/directories.h"
#include "base/os/processes.h"
#include "base/os/threads.h"
#include "cli/block/block.h"
#include "cli/block/members.h"
#include "cli/block/subject.h"
#include "cli/launch/destination.h"
#include "cli/launch/investigate.h"
#include "cli/launch/launcher_file.h"
#include "cli/launch/side_process.h"
#include "cli/reading.h"
#include "format/errors.h"
#include "merge/write/excerpt.h"
#include "options/output_name.h"
#include "recorder/blocks.h"
#include "recorder/clock.h"
#include "recorder/recorder.h"
#include "report/output/inputs.h"
#include "report/summary.h"
#include "support/quoting.h"

#include <errno.h>

struct open_block {
  struct invocation *invocation;
  struct block_members members;
  char *collectors_directory;
  char *own_directory; /* for the samples and diagnoses, until they are in the profile */
  char run[RUN_ID_SIZE];
  struct strings arguments; /* the subject's, and then NULL */
  struct excerpt_moment opened;
  struct excerpt excerpt;
  bool was_left;
  char *path; /* of its profile */
};

/* A collector may use the counter even if this process's own file does not. */
static struct excerpt_moment moment_now(void) {
  bool used_counter = clock_uses_counter;
  clock_choose(true);
  struct clock_moment now = clock_read_moment();
  clock_choose(used_counter);
  return (struct excerpt_moment){now.pair.ticks, now.pair.ns, now.wall_ns, now.boot_ns};
}

static void set_window(struct open_block *block, uint64_t start_ns, uint64_t end_ns) {
  struct excerpt_moment from = block->opened;
  struct excerpt_moment now = moment_now();
  double tick_ns = (double)(now.ns - from.ns) / (double)(now.counter - from.counter);
  uint64_t later = MIN(MAX(start_ns, from.ns), now.ns) - from.ns;
  block->excerpt.start =
      (struct excerpt_moment){from.counter + (uint64_t)((double)later / tick_ns), from.ns + later,
                              from.wall_ns + later, from.boot_ns + later};
  block->excerpt.length_ns = MAX(MIN(end_ns, now.ns), from.ns + later) - (from.ns + later);
  block->excerpt.counter_length = (uint64_t)(tick_ns * 0x1p32);
}

static void read_arguments(struct open_block *block) {
  size_t length = 0;
  OWNED char *line = os_process_arguments(block->members.subject, &length);
  block->arguments = strings_from_bytes(line, length);
  APPEND(block->arguments, NULL);
}

static bool find_collectors(struct open_block *block) {
  struct settings *settings = &block->invocation->settings;
  blocks_change_settings(settings);
  const char *spool = settings->values[OPTION_SPOOL].text;
  const char *output = spool ? spool : settings->values[OPTION_OUTPUT].text;
  block->members.directory = block->collectors_directory =
      output_name_resolve(output ? output : DEFAULT_OUTPUT);
  if (!block->collectors_directory)
    say("cannot find the current directory: %s", strerror(errno));
  return block->collectors_directory;
}

/* This finds out whether the profile can be written, before the program has done its work. */
static bool open_own_file(struct open_block *block) {
  struct settings *settings = &block->invocation->settings;
  const char *output = block->invocation->operands.items[0];
  block->own_directory = format_text("%s/.block-%s", output, block->run);
  block->path = format_text("%s/block-%s" GTAP_SUFFIX, output, block->run);
  OWNED char *literal = escape_percent_signs(block->own_directory);
  settings_set(settings, OPTION_OUTPUT, literal, "the output directory");
  settings_set(settings, OPTION_PAUSED, "no", "");
  int error = launcher_file_open(settings, block->run, block->arguments.items);
  if (error)
    say("cannot write in %s: %s", output, storage_error_text(error));
  else if (flag_value(block->invocation, "title"))
    recorder_note(GTAP_NOTE_BLOCK, flag_value(block->invocation, "title"));
  return !error;
}

static void sample_until_it_ends(struct open_block *block) {
  struct sampling_plan plan = {.settings = &block->invocation->settings,
                               .root = block->members.subject,
                               .run = block->run,
                               .arguments = block->arguments.items,
                               .output = block->own_directory,
                               .collectors = block->collectors_directory};
  struct sampler *sampler = sampler_create(&plan);
  sampler_start(sampler, os_process_id());
  block->opened = moment_now();
  fputc('\0', stderr);
  char line[64];
  block->was_left = subject_read_line(block->members.subject, line, sizeof line);
  sampler_finish(sampler);
  side_processes_finish();
  char *rest = line;
  uint64_t start_ns = block->was_left ? strtoull(line, &rest, 10) : 0;
  set_window(block, start_ns, block->was_left ? strtoull(rest, NULL, 10) : UINT64_MAX);
}

/* The subject has had its own collectors write what they hold. */
static void wait_for_late_reports(const struct open_block *block, const struct profile *profile) {
  enum { LONGEST_DELAY_NS = 150 * NS_PER_MS };
  bool any_late = false;
  FOR_EACH (source, profile->sources)
    any_late |= (*source)->header.pid != block->members.subject &&
                (*source)->life == LIFE_RUNNING && (*source)->runtime->reports_late &&
                is_from_a_runtime(*source);
  if (any_late)
    os_sleep(LONGEST_DELAY_NS);
}

static void find_causes(struct open_block *block, const struct profile *profile) {
  struct diagnoses diagnoses = {0};
  const struct settings *settings = &block->invocation->settings;
  struct watch watch = {0};
  struct recording_environment environment = recording_environment(settings, "", false, NULL);
  if (block->was_left) {
    subject_look(block->members.subject, &watch);
    investigate_block((struct investigation){.settings = settings,
                                             .output = block->collectors_directory,
                                             .profile = profile,
                                             .diagnoses = &diagnoses},
                      &watch, &environment);
  } else {
    OWNED char *who = format_text("process %u", block->members.subject);
    DIAGNOSE(&diagnoses, BLOCK_NOT_ENDED, who);
  }
  launcher_file_add_diagnoses(&diagnoses);
  diagnoses_free(&diagnoses);
  recording_environment_free(&environment);
  watch_free(&watch);
}

static void plan_excerpt(struct open_block *block, struct profile *profile) {
  struct excerpt *excerpt = &block->excerpt;
  const struct strings *operands = &block->invocation->operands;
  excerpt->run = block->run;
  FOR_EACH (each, profile->sources) {
    struct source *source = *each;
    bool is_subject = source->header.pid == block->members.subject && is_from_a_runtime(source);
    APPEND(excerpt->sources,
           (struct excerpt_source){source, members_header_before(&block->members, source),
                                   source->is_launcher || is_subject});
  }
  for (size_t at = 1; at + 1 < operands->count; at += 2) {
    const char *path = intern(&profile->strings, operands->items[at]);
    struct pair *renamed =
        index_entry(&excerpt->renamed_files, (const void *)&path, sizeof path, sizeof *renamed);
    renamed->text = operands->items[at + 1];
  }
}

static bool write_excerpt(struct open_block *block, const struct strings *paths) {
  struct profile profile;
  struct output output;
  bool done = profile_open(&profile, paths, "all");
  if (!done)
    say("%s", profile.error);
  inputs_remember_profile(&profile);
  if (done && (done = output_open(&output, block->path, false))) {
    profile.only_own_lines = true;
    plan_excerpt(block, &profile);
    excerpt_write(&block->excerpt, &profile, output.stream);
    done = finish_writing(&profile, &output) == EXIT_SUCCESS;
  }
  profile_close(&profile);
  return done;
}

static bool write_profile(struct open_block *block) {
  struct strings paths = members_paths(&block->members);
  struct profile profile;
  profile_open(&profile, &paths, "all");
  wait_for_late_reports(block, &profile);
  find_causes(block, &profile);
  profile_close(&profile);
  recorder_stop();
  strings_add(&paths, block->own_directory);
  bool done = write_excerpt(block, &paths);
  strings_free(&paths);
  return done;
}

/* Nobody is left to ask for it. */
static void print_summary(const struct open_block *block) {
  struct terminal terminal = terminal_for(stdout);
  struct strings inputs = {0};
  struct profile profile;
  strings_add(&inputs, block->path);
  if (profile_open(&profile, &inputs, NULL)) {
    struct summary summary;
    struct query query = default_query();
    summary_compute(&summary, &profile, &query);
    write_brief(&terminal, &summary);
    summary_free(&summary);
    OWNED char *word = shell_word(block->path);
    printf("\nResults: %s\n", word);
  }
  profile_close(&profile);
  strings_free(&inputs);
}

static int record(struct invocation *invocation) {
  if (!invocation->operands.count)
    return usage_error(invocation, "name the directory for the profile");
  struct open_block block = {.invocation = invocation, .members.subject = os_parent_id()};
  subject_leave_signals();
  destination_name_run(block.run);
  read_arguments(&block);
  bool done = subject_read_line(block.members.subject, (char[2]){0}, 2) &&
              find_collectors(&block) && open_own_file(&block) && members_resume(&block.members);
  if (done) {
    sample_until_it_ends(&block);
    done = write_profile(&block);
  }
  members_pause(&block.members);
  recorder_stop();
  if (block.own_directory)
    os_remove_tree(block.own_directory);
  if (done && block.was_left)
    fprintf(stderr, "%c%s", '\0', block.path);
  else if (done)
    print_summary(&block);
  if (done && !block.was_left && flag_value(invocation, "owns-directory"))
    os_remove_tree(block.collectors_directory);
  members_free(&block.members);
  strings_free(&block.arguments);
  index_free(&block.excerpt.renamed_files);
  free(block.excerpt.sources.items);
  free(block.collectors_directory);
  free(block.own_directory);
  free(block.path);
  return done ? EXIT_SUCCESS : EXIT_FAILURE;
}

static const struct flag flags[] = {
    {"title", 0, "TEXT", "what reports call the block"},
    {"owns-directory", 0, NULL, "remove the collectors' directory if the subject cannot"},
    {0}};

const struct subcommand block_record_command = {
    .name = "__record-block",
    .summary = "for the Python package's own use",
    .usage = "DIR [FILE NEW-NAME]...",
    .description = "",
    .examples = "",
    .flags = flags,
    .takes_recording_options = true,
    .usage_status = STATUS_USAGE,
    .run = record,
};
