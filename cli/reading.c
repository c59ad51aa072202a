#include "cli/reading.h"

#include "analysis/diagnoses/explain.h"
#include "base/environment.h"
#include "base/os/names.h"
#include "base/spelling.h"
#include "cli/progress.h"
#include "merge/limits.h"
#include "merge/own_code.h"
#include "merge/stacks.h"
#include "merge/timeline.h"
#include "report/output/inputs.h"
#include "report/summary.h"
#include "support/quoting.h"
#include "support/units.h"

enum { MOST_RUNS_NAMED = 5 };

bool grouping_from_flag(const struct invocation *invocation, enum grouping *grouping) {
  static const char *const names[] = {"process", "host", "device", "shape",
                                      "variant", "line", "range",  NULL};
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

static int correct_clock(const struct invocation *invocation, struct profile *profile,
                         const char *value) {
  const char *equals = strrchr(value, '=');
  char problem[OPTION_PROBLEM_SIZE] = "write HOST=TIME, such as node2=-1.5ms";
  uint64_t ns = 0;
  if (!equals ||
      !option_parse_time(equals + 1 + (equals[1] == '-' || equals[1] == '+'), &ns, problem))
    return usage_error(invocation, "--host-offset: %s", problem);
  OWNED char *host = must(strndup(value, (size_t)(equals - value)));
  if (timeline_correct(profile, host, equals[1] == '-' ? -(int64_t)ns : (int64_t)ns))
    return EXIT_SUCCESS;
  struct suggestion suggestion = {.typed = host};
  FOR_EACH (source, profile->sources)
    suggestion_consider(&suggestion, (*source)->host);
  return usage_error(invocation,
                     "--host-offset: there is no host '%s' in the results; the nearest is '%s'",
                     host, or_unknown(suggestion.nearest));
}

struct query default_query(void) {
  struct query query = QUERY_ALL;
  query.scratch = variable_or("TMPDIR", OS_TEMPORARY_FILES);
  return query;
}

int open_operands(const struct invocation *invocation, struct opened_profile *opened) {
  struct profile *profile = &opened->profile;
  const char *run = flag_value(invocation, "run");
  *opened = (struct opened_profile){.query = default_query()};
  if (!invocation->operands.count)
    return usage_error(invocation, "name a directory of results, a result file or a merged file");
  if (!profile_open(profile, &invocation->operands, run)) {
    say("%s", profile->error);
    return EXIT_FAILURE;
  }
  inputs_remember_profile(profile);
  if (flag_value(invocation, "debuginfod"))
    stacks_allow_downloads();
  if (flag_value(invocation, "own-code"))
    own_code_choose(profile, flag_value(invocation, "own-code"));
  if (!run && profile->other_runs.count)
    mention_other_runs(profile);
  int status = EXIT_SUCCESS;
  FOR_EACH (given, invocation->flags)
    if (!status && strcmp(given->flag->name, "host-offset") == 0)
      status = correct_clock(invocation, profile, given->value);
  opened->query.progress = progress_on_terminal();
  status = status ? status : filters_read(invocation, profile, &opened->query);
  return status ? status : scope_flags_read(invocation, profile, &opened->query);
}

void close_operands(struct opened_profile *opened) {
  query_free(&opened->query);
  profile_close(&opened->profile);
}

int open_for_writing(const struct invocation *invocation, struct opened_profile *opened,
                     struct output *output) {
  int status = open_operands(invocation, opened);
  if (!status && !output_open(output, flag_value(invocation, "output"), false))
    return EXIT_FAILURE;
  return status;
}

int finish_writing(const struct profile *profile, struct output *output) {
  if (!profile->error)
    return output_commit(output) ? EXIT_SUCCESS : EXIT_FAILURE;
  say("%s", profile->error);
  output_abandon(output);
  return EXIT_FAILURE;
}

void warn_of_reduced(const struct profile *profile) {
  size_t reduced = profile_reduced_processes(profile);
  if (reduced)
    say("%zu of the %zu processes were merged with --totals, and have no events", reduced,
        profile->processes.entries.count);
}

void warn_of_damage(const struct profile *profile) {
  struct diagnoses diagnoses = {0};
  explain_damage(profile, &diagnoses);
  if (profile->inputs.count && !profile->sources.count && !diagnoses.count)
    explain_no_results(profile, &diagnoses);
  struct terminal terminal = terminal_for(stderr);
  write_diagnoses(&terminal, &diagnoses);
  diagnoses_free(&diagnoses);
}

void warn_of_gaps(const struct profile *profile, const struct query *query) {
  uint64_t missing = 0;
  FOR_EACH (source, profile->sources)
    if (query_shows(query, (*source)->process))
      missing += (*source)->header.dropped_records + (*source)->header.overwritten_records;
  if (missing)
    say("%s records were dropped or overwritten while recording; `gputap report` says why",
        as_count(missing).text);
  for (enum limit limit = 0; limit < LIMIT_COUNT; limit++) {
    OWNED char *sentence = limits_describe(profile, limit);
    if (sentence)
      say("%s", sentence);
  }
  warn_of_reduced(profile);
  warn_of_damage(profile);
}
