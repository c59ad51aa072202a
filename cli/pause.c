/* `pause` and `resume`. */
#include "recorder/pause.h"
#include "analysis/describe.h"
#include "base/files.h"
#include "base/os/files.h"
#include "base/os/names.h"
#include "base/os/paths.h"
#include "cli/command.h"
#include "cli/pause_flags.h"
#include "merge/read/scan.h"
#include "support/listing.h"

#include <errno.h>

static bool failed_on(const char *path) {
  say("cannot change %s: %s", path, strerror(errno));
  return false;
}

static bool leave_marker(const char *directory, const char *run, bool paused) {
  char wanted[PATH_MAX];
  char opposite[PATH_MAX];
  pause_marker_path(wanted, directory, run, paused);
  pause_marker_path(opposite, directory, run, !paused);
  if (os_rename_in(OS_CURRENT_DIRECTORY, opposite, wanted))
    return true;
  int descriptor = errno == ENOENT ? os_open_in(OS_CURRENT_DIRECTORY, wanted, OPEN_NEW_PUBLIC) : -1;
  return (descriptor >= 0 ? os_close(descriptor) : errno == EEXIST) || failed_on(wanted);
}

/* Processes know their run without the number that a reader adds after a restart. */
static bool leave_markers(const struct profile *profile, const char *directory, bool paused) {
  struct strings runs = {0};
  FOR_EACH (source, profile->sources)
    if (may_be_live(*source))
      APPEND(runs, format_text("%.*s", (int)strcspn((*source)->run, "+"), (*source)->run));
  strings_sort(&runs);
  bool done = runs.count;
  if (!done)
    say("nothing on this host is recording to %s", directory);
  FOR_EACH (run, runs) {
    OWNED char *name = format_text("%s", *run);
    make_safe_for_file_name(name);
    done &= leave_marker(directory, name, paused);
  }
  strings_free(&runs);
  return done;
}

static bool set_flags(const struct profile *profile, bool paused) {
  bool done = true;
  uint64_t changed = 0;
  uint64_t elsewhere = 0;
  FOR_EACH (entry, profile->processes.entries) {
    const struct process *process = *entry;
    bool all_set = true;
    FOR_EACH (source, process->sources)
      all_set &= !may_be_live(*source) || pause_flag_set(*source, paused);
    done &= all_set;
    changed += all_set && may_be_live(process->latest);
    elsewhere += process->latest->life == LIFE_ON_OTHER_HOST;
  }
  OWNED char *count = describe_count(changed, "process", "processes");
  say("%s %s, and any that the run starts later", paused ? "paused" : "resumed", count);
  FOR_EACH (flaw, profile->flaws)
    say("%s %s", flaw->path, flaw->problem);
  if (elsewhere)
    say("other hosts have unclosed files there too; run this command on each");
  return done;
}

/* Leaves merged files out: they hold copies, which no process looks at. Close it either way. */
static bool open_own_files(struct profile *profile, const char *directory) {
  struct strings names = {0};
  struct strings paths = {0};
  *profile = (struct profile){0};
  bool done = list_directory(directory, &names);
  if (!done)
    profile->error = format_text("cannot read %s: %s", directory, strerror(errno));
  FOR_EACH (name, names) {
    OWNED char *path = format_text("%s/%s", directory, *name);
    if (ends_with(path, GTAP_SUFFIX) && file_kind_of(path) != FILE_MERGED)
      strings_add(&paths, path);
  }
  done = done && profile_open(profile, &paths, "all");
  if (!done)
    say("%s", profile->error);
  strings_free(&names);
  strings_free(&paths);
  return done;
}

static int switch_recording(struct invocation *invocation) {
  if (invocation->operands.count != 1)
    return usage_error(invocation, "name the one directory that is being recorded to");
  const char *directory = invocation->operands.items[0];
  bool paused = invocation->subcommand == &pause_command;
  struct profile profile;
  bool marked = open_own_files(&profile, directory) && leave_markers(&profile, directory, paused);
  profile_close(&profile);
  if (!marked)
    return EXIT_FAILURE;
  /* Listed again, so that a process which started meanwhile has the marker or gets the flag. */
  bool done = open_own_files(&profile, directory) && set_flags(&profile, paused);
  if (!paused)
    pause_flags_wait_until_awake(&profile);
  profile_close(&profile);
  return done ? EXIT_SUCCESS : EXIT_FAILURE;
}

static const struct flag no_flags[] = {{0}};

const struct subcommand pause_command = {
    .name = "pause",
    .summary = "stop recording in running programs, which go on",
    .usage = "DIR",
    .description =
        "Stops recording in this host's processes that record to DIR, and in those that\n"
        "their runs start later. Work that is in flight is still timed.",
    .examples = "  gputap pause results\n",
    .flags = no_flags,
    .usage_status = STATUS_USAGE,
    .run = switch_recording,
};

const struct subcommand resume_command = {
    .name = "resume",
    .summary = "record again after `pause` or --paused",
    .usage = "DIR",
    .description =
        "Undoes `gputap pause` or --paused for this host's processes that record to DIR.",
    .examples = BY_SYSTEM(
        "  gputap run -o results --paused -- ./server &\n"
        "  gputap resume results; sleep 10; gputap pause results; gputap report results\n",
        "  start gputap run -o results --paused -- server\n"
        "  gputap resume results & timeout 10 & gputap pause results & gputap report results\n"),
    .flags = no_flags,
    .usage_status = STATUS_USAGE,
    .run = switch_recording,
};
