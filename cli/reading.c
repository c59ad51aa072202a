#include "cli/reading.h"

#include "merge/explain.h"
#include "report/summary.h"

enum { MOST_RUNS_NAMED = 5 };

bool grouping_from_flag(const struct invocation *invocation, enum grouping *grouping) {
  static const char *const names[] = {"process", "host", "device", "shape", NULL};
  size_t index = 0;
  bool valid = flag_choice(invocation, "by", names, &index);
  *grouping = flag_value(invocation, "by") ? (enum grouping)(BY_PROCESS + index) : BY_NOTHING;
  return valid;
}

static void mention_other_runs(const struct profile *profile) {
  struct strings newest = profile->other_runs;
  size_t older = newest.count - MIN(newest.count, MOST_RUNS_NAMED);
  newest.items += older;
  newest.count -= older;
  OWNED char *chosen = shell_line(&profile->runs);
  OWNED char *others = shell_line(&newest);
  say("reading the latest run, %s. Use --run all, or --run with one of: %s%s", chosen,
      older ? "... " : "", others);
}

int read_and_write(const struct invocation *invocation, bool merging, profile_writer *write,
                   const void *context) {
  if (!invocation->operands.count)
    return usage_error(invocation, "name a directory of results, a result file or a merged file");
  const char *run = flag_value(invocation, "run");
  struct profile profile;
  struct output output;
  bool succeeded = false;
  if (!profile_open(&profile, &invocation->operands, run)) {
    say("%s", profile.error);
  } else if (merging && !profile.sources.count) {
    warn_of_damage(&profile);
    say("there is nothing to merge");
  } else if (output_open(&output, flag_value(invocation, "output"), merging)) {
    if (!run && profile.other_runs.count)
      mention_other_runs(&profile);
    write(output.stream, &profile, context);
    succeeded = output_commit(&output);
  }
  profile_close(&profile);
  return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}

void warn_of_damage(const struct profile *profile) {
  struct diagnoses diagnoses = {0};
  explain_damage(profile, &diagnoses);
  if (!profile->sources.count && !diagnoses.count)
    explain_no_results(profile, &diagnoses);
  struct terminal terminal = terminal_for(stderr);
  write_diagnoses(&terminal, &diagnoses);
  diagnoses_free(&diagnoses);
}
