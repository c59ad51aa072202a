#include "cli/export_ranks.h"

#include "base/files.h"
#include "base/os/directories.h"
#include "report/export/kineto.h"
#include "support/units.h"

#include <inttypes.h>

/* HTA compares each event with each step, in Python. This many pairs take it about a minute. */
#define MANY_PAIRS 2e8

struct ranked_process {
  uint64_t rank;
  const struct process *process;
};

struct ranked_processes {
  struct ranked_process *items;
  size_t count;
  size_t capacity;
};

static int compare_ranked(const void *left, const void *right) {
  const struct ranked_process *a = left;
  const struct ranked_process *b = right;
  return a->rank != b->rank ? COMPARE(a->rank, b->rank)
                            : COMPARE(a->process->number, b->process->number);
}

/* Those without a rank come last. */
static struct ranked_processes shown_by_rank(const struct profile *profile,
                                             const struct query *query) {
  struct ranked_processes shown = {0};
  FOR_EACH (entry, profile->processes.entries) {
    const struct process *process = *entry;
    if (query_shows(query, process))
      APPEND(shown, (struct ranked_process){process->latest->rank, process});
  }
  SORT(shown, compare_ranked);
  return shown;
}

static void add_account(struct kineto_account *sum, struct kineto_account account) {
  sum->commands += account.commands;
  sum->untimed_commands += account.untimed_commands;
  sum->holes += account.holes;
  sum->working_processes = MAX(sum->working_processes, account.working_processes);
  sum->events = MAX(sum->events, account.events);
  sum->steps = MAX(sum->steps, account.steps);
}

static void warn_of_misreading(struct kineto_account account) {
  if (account.holes || account.untimed_commands)
    say("some of the work was not recorded or has no times, and Holistic Trace Analysis will take "
        "that time for idle; `gputap report` says why");
  if (account.working_processes > 1)
    say("a trace has the work of %zu processes, which Holistic Trace Analysis will take for one",
        account.working_processes);
  if ((double)account.steps * (double)account.events > MANY_PAIRS)
    say("Holistic Trace Analysis will be slow to load %s steps; choose some with --steps",
        as_count(account.steps).text);
}

bool output_is_directory(const struct invocation *invocation) {
  const char *path = flag_value(invocation, "output");
  struct file_status status;
  return path && (ends_with(path, "/") || (os_path_status(path, &status) && status.is_directory));
}

void write_one_rank(const struct export_job *job) {
  struct ranked_processes shown = shown_by_rank(job->profile, job->query);
  uint64_t rank = shown.count ? shown.items->rank : GTAP_UNKNOWN;
  if (shown.count && shown.items[shown.count - 1].rank != rank) {
    job->profile->error =
        format_text("each rank needs a trace of its own; name a directory with -o DIR/, or choose "
                    "one with --process rank:%" PRIu64,
                    rank);
  } else {
    struct kineto_account account =
        rank == GTAP_UNKNOWN ? write_kineto(job, 0, GTAP_UNKNOWN)
                             : write_kineto(job, rank, shown.items->process->latest->ranks);
    if (!account.commands && !job->profile->error)
      say("the trace has no kernel or transfer, and Holistic Trace Analysis needs one");
    warn_of_misreading(account);
  }
  free(shown.items);
}

struct rank_files {
  const char *directory;
  struct export_job job;
  struct query query; /* it shows one rank at a time */
  struct kineto_account account;
  struct index written; /* the names of the files */
  uint64_t next_rank;
  size_t without_work;
  size_t strays;
  const char *first_stray;
};

static void show(struct rank_files *files, const struct ranked_process *first, size_t count,
                 bool shown) {
  struct map *hidden = &files->query.hidden_processes;
  for (size_t at = 0; at < count; at++) {
    uintptr_t key = (uintptr_t)first[at].process;
    if (shown)
      map_take(hidden, key);
    else
      must(map_put(hidden, key, hidden) ? hidden : NULL);
  }
}

static int write_rank(struct rank_files *files, const struct ranked_process *first, size_t count) {
  const struct source *source = first->process->latest;
  bool has_rank = first->rank != GTAP_UNKNOWN;
  uint64_t rank = has_rank ? first->rank : files->next_rank;
  OWNED char *name = format_text("rank-%" PRIu64 ".json", rank);
  OWNED char *path =
      format_text("%s%s%s", files->directory, ends_with(files->directory, "/") ? "" : "/", name);
  struct output output;
  if (!output_open(&output, path, false))
    return EXIT_FAILURE;
  files->job.out = output.stream;
  show(files, first, count, true);
  struct kineto_account account =
      write_kineto(&files->job, rank, has_rank ? source->ranks : GTAP_UNKNOWN);
  show(files, first, count, false);
  add_account(&files->account, account);
  files->next_rank = rank + (has_rank || account.commands);
  /* One trace without commands makes HTA fail for all. */
  if (!account.commands && !files->job.profile->error) {
    output_abandon(&output);
    files->without_work += has_rank;
    return EXIT_SUCCESS;
  }
  intern(&files->written, name);
  int status = finish_writing(files->job.profile, &output);
  if (!status && !has_rank && files->job.profile->processes.entries.count > 1)
    say("process %" PRIu64 " on %s has no rank, and is in %s", first->process->key.pid,
        source->host, path);
  return status;
}

static void note_stray(const char *name, void *state) {
  struct rank_files *files = state;
  size_t written = files->written.entries.count;
  if (!ends_with(name, ".json") && !ends_with(name, ".gz"))
    return;
  name = intern(&files->written, name);
  if (files->written.entries.count > written && !files->strays++)
    files->first_stray = name;
}

static int conclude(struct rank_files *files) {
  if (!files->account.commands) {
    say("no trace was written, because there is no kernel or transfer");
    return EXIT_FAILURE;
  }
  if (files->without_work)
    say("ranks that have no kernel or transfer, and so no trace: %zu", files->without_work);
  warn_of_misreading(files->account);
  os_list_directory(files->directory, note_stray, files);
  if (files->strays)
    say("Holistic Trace Analysis will also read the other traces in %s: %s%s", files->directory,
        files->first_stray, files->strays > 1 ? " and more" : "");
  return EXIT_SUCCESS;
}

int export_each_rank(const char *directory, struct opened_profile *opened,
                     struct step_numbers *steps) {
  struct profile *profile = &opened->profile;
  struct ranked_processes shown = shown_by_rank(profile, &opened->query);
  struct rank_files files = {.directory = directory, .query = opened->query};
  files.job = (struct export_job){.profile = profile, .query = &files.query, .steps = steps};
  files.query.hidden_processes = (struct map){0};
  FOR_EACH (process, profile->processes.entries)
    show(&files, &(struct ranked_process){.process = *process}, 1, false);
  int status = EXIT_SUCCESS;
  for (size_t first = 0, end = 1; first < shown.count && !status; first = end++) {
    uint64_t rank = shown.items[first].rank;
    while (rank != GTAP_UNKNOWN && end < shown.count && shown.items[end].rank == rank)
      end++;
    status = write_rank(&files, &shown.items[first], end - first);
  }
  if (!status) {
    warn_of_gaps(profile, &opened->query);
    status = conclude(&files);
  }
  map_free(&files.query.hidden_processes);
  index_free(&files.written);
  free(shown.items);
  return status;
}
