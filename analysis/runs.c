#include "analysis/runs.h"

#include "analysis/cover.h"

struct run_span {
  const void *run;
  bool begun;
  struct interval span;
};

static int compare_runs(const void *left, const void *right) {
  return COMPARE((*(struct run_span *const *)left)->span.start,
                 (*(struct run_span *const *)right)->span.start);
}

uint64_t time_between_runs(const struct profile *profile, const struct interval *spans) {
  struct index runs = {0};
  FOR_EACH (entry, profile->processes.entries) {
    const struct process *process = *entry;
    struct interval span = spans[process->number];
    if (span.end < span.start)
      continue;
    /* Nothing ties together the processes that were recorded by hand. */
    bool is_manual = strcmp(process->latest->run, MANUAL_RUN) == 0;
    const void *id = is_manual ? (const void *)process : process->latest->run;
    struct run_span *run = index_entry(&runs, &id, sizeof id, sizeof *run);
    run->span = run->begun ? interval_joined(run->span, span) : span;
    run->begun = true;
  }
  SORT(runs.entries, compare_runs);
  struct cover in_runs = {0};
  uint64_t between = 0;
  FOR_EACH (entry, runs.entries) {
    struct interval span = ((const struct run_span *)*entry)->span;
    if (in_runs.begun && span.start > in_runs.until)
      between += (uint64_t)(span.start - in_runs.until);
    cover_add(&in_runs, span.start, span.end);
  }
  index_free(&runs);
  return between;
}
