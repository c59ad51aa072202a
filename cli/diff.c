#include "report/diff.h"
#include "analysis/diagnoses/explain.h"
#include "cli/progress.h"
#include "cli/reading.h"
#include "merge/run_shares.h"
#include "report/output/inputs.h"
#include "report/source_text.h"
#include "report/summary.h"

#include <math.h>

enum { STATUS_REGRESSED = 1, STATUS_FAILED = 2 };
enum diff_format { FORMAT_TEXT, FORMAT_JSON, FORMAT_MARKDOWN };

/* An empty side would pass any limit, so it is a failure. */
static bool add_run(struct comparison *comparison, enum side side, const char *input,
                    struct profile *profile) {
  struct analysis analysis;
  struct diagnoses diagnoses = {0};
  struct query query = default_query();
  query.progress = progress_on_terminal();
  struct walk walk = {.profile = profile, .query = &query};
  struct beats beats;
  beats_begin(&beats, &walk);
  analysis_begin(&analysis, &walk);
  walk_run(&walk);
  analysis_end(&analysis);
  beats_end(&beats);
  explain_profile(&(struct explanation){profile, &analysis.whole, &diagnoses});
  bool usable = !profile->error &&
                (analysis.whole.commands[OUTCOME_TIMED] || analysis.whole.ranges.entries.count);
  if (usable) {
    comparison_add_run(comparison, side, input, &analysis, &beats, &diagnoses);
  } else {
    struct terminal terminal = terminal_for(stderr);
    say("%s has nothing to compare", input);
    write_diagnoses(&terminal, &diagnoses);
  }
  beats_free(&beats);
  analysis_free(&analysis);
  diagnoses_free(&diagnoses);
  return usable && !profile->error;
}

static bool add_runs(struct comparison *comparison, enum side side, const char *input,
                     const struct profile *listed) {
  struct index shares = run_shares_of(listed);
  bool added = true;
  for (size_t at = 0; added && at < shares.entries.count; at++) {
    struct profile run;
    added = profile_open_share(&run, listed, shares.entries.items[at]) &&
            add_run(comparison, side, input, &run);
    if (run.error)
      say("%s", run.error);
    profile_close(&run);
  }
  run_shares_free(&shares);
  return added;
}

static bool add_input(struct comparison *comparison, enum side side, const char *input,
                      const char *chosen) {
  struct profile listed;
  bool is_listed =
      profile_list(&listed, &(struct strings){(char *[]){(char *)input}, 1, 1}, chosen);
  inputs_remember_profile(&listed);
  if (!is_listed)
    say("%s", listed.error);
  else if (listed.other_runs.count && !chosen)
    APPEND(comparison->doubts.warnings,
           format_text("Only the latest run in %s was read; --run all takes each as a sample.",
                       input));
  bool added = is_listed && add_runs(comparison, side, input, &listed);
  profile_close(&listed);
  return added;
}

static bool add_side(struct comparison *comparison, enum side side,
                     const struct invocation *invocation) {
  const char *run = flag_value(invocation, "run");
  bool added = add_input(comparison, side, invocation->operands.items[side], run);
  FOR_EACH (given, invocation->flags)
    if (added && strcmp(given->flag->name, side == BEFORE ? "before" : "after") == 0)
      added = add_input(comparison, side, given->value, run);
  FOR_EACH (renaming, comparison->rows.renamings) {
    if (added && !renaming->used[side]) {
      say("--kernel: the %s side has no kernel '%s'", side == BEFORE ? "first" : "second",
          renaming->names[side]);
      added = false;
    }
  }
  return added;
}

static bool read_renamings(const struct invocation *invocation, struct comparison *comparison) {
  FOR_EACH (given, invocation->flags) {
    const char *equals = strchr(given->value, '=');
    if (strcmp(given->flag->name, "kernel") != 0)
      continue;
    if (!equals)
      return !usage_error(invocation, "--kernel: write OLD=NEW");
    APPEND(comparison->rows.renamings,
           (struct renaming){.names = {must(strndup(given->value, (size_t)(equals - given->value))),
                                       must(strdup(equals + 1))}});
  }
  return true;
}

static bool read_limit(const struct invocation *invocation, double *limit) {
  const char *text = flag_value(invocation, "fail-above");
  char *rest = NULL;
  *limit = text ? strtod(text, &rest) / 100 : NAN;
  if (!text ||
      (rest > text && isfinite(*limit) && *limit >= 0 && (!*rest || strcmp(rest, "%") == 0)))
    return true;
  return !usage_error(invocation, "--fail-above: '%s' is not a percentage, such as 5", text);
}

static bool read_rules(const struct invocation *invocation, struct gate_rules *rules) {
  FOR_EACH (given, invocation->flags) {
    OWNED char *problem =
        strcmp(given->flag->name, "gate") == 0 ? rules_parse(rules, given->value) : NULL;
    if (problem)
      return !usage_error(invocation, "--gate: %s", problem);
  }
  return true;
}

/* A job's log should tell why it failed, wherever the comparison went. */
static int status_of(const struct comparison *comparison, double limit, bool is_on_screen) {
  struct strings reasons = unjudged_rules(&comparison->gate);
  if (!isnan(limit) && comparison->why_no_limit)
    APPEND(reasons, format_text("--fail-above cannot be judged. %s", comparison->why_no_limit));
  FOR_EACH (reason, reasons)
    say("%s", *reason);
  FOR_EACH (judged, comparison->gate.rules)
    if (judged->result == GATE_FAILED && !is_on_screen)
      say("%s failed", judged->rule->text);
  bool has_regressed = comparison->rows.regressions || comparison->gate.result == GATE_FAILED;
  int status = reasons.count ? STATUS_FAILED : has_regressed ? STATUS_REGRESSED : EXIT_SUCCESS;
  strings_free(&reasons);
  return status;
}

static bool write_comparison(const struct comparison *comparison, size_t format, const char *path) {
  struct output output;
  if (!output_open(&output, path, false))
    return false;
  struct terminal terminal = terminal_for(output.stream);
  if (format == FORMAT_JSON)
    write_diff_json(output.stream, comparison);
  else
    write_diff_text(&terminal, comparison, format == FORMAT_MARKDOWN);
  return output_commit(&output) && output_flush_standard();
}

static int diff(struct invocation *invocation) {
  static const char *const formats[] = {
      [FORMAT_TEXT] = "text", [FORMAT_JSON] = "json", [FORMAT_MARKDOWN] = "markdown", NULL};
  struct comparison comparison = {.read_source = source_text_of};
  size_t format = FORMAT_TEXT;
  double limit = NAN;
  out_of_memory_status = STATUS_FAILED;
  if (invocation->operands.count != SIDES)
    return usage_error(invocation,
                       "name the results from before and after; --before and --after add more");
  bool done = flag_format(invocation, formats, &format) && read_limit(invocation, &limit) &&
              read_rules(invocation, &comparison.rules) &&
              read_renamings(invocation, &comparison) &&
              add_side(&comparison, BEFORE, invocation) && add_side(&comparison, AFTER, invocation);
  if (done)
    comparison_conclude(&comparison, limit);
  const char *path = flag_value(invocation, "output");
  done = done && write_comparison(&comparison, format, path);
  int status = done ? status_of(&comparison, limit, !path) : STATUS_FAILED;
  comparison_free(&comparison);
  return status;
}

static const struct flag flags[] = {
    {"gate", 0, "RULES", "exit 1 if one fails, as step+10% or waits+0"},
    {"fail-above", 0, "PERCENT", "exit 1 if a kernel grew by more, and beyond noise"},
    {"kernel", 0, "OLD=NEW", "pair a kernel that was renamed"},
    {"before", 0, "INPUT", "one more run of the first side"},
    {"after", 0, "INPUT", "one more run of the second side"},
    {"run", 0, "all", "take each run in a directory, not the latest"},
    {"format", 0, "text|json|markdown", "by default, as FILE's extension says, or text"},
    {"output", 'o', "FILE", "write to FILE, not standard output"},
    {0},
};

const struct subcommand diff_command = {
    .name = "diff",
    .summary = "compare two profiles, and tell change from noise",
    .usage = "BEFORE AFTER [OPTION...]",
    .description =
        "Says what happened to the step and the run, and which of your lines did it. Then\n"
        "compares kernels, transfers and ranges. A rule of --gate says by how much step,\n"
        "run, launches, bytes or waits may grow. Exits 1 only for a regression, and 2 on\n"
        "any failure.",
    .examples = "  gputap diff before after\n"
                "  gputap diff main branch --gate \"step+10%,run+20%,launches+0,bytes+0,waits+0\"\n"
                "  gputap diff main branch --run all --fail-above 5 --format markdown\n",
    .flags = flags,
    .usage_status = STATUS_USAGE,
    .run = diff,
};
