#include "analysis/diff/gate.h"

/* All steps of a run can be a little slower than all of the next, which no single run shows. */
#define GRACE_FOR_ONE_RUN 0.05

static struct judged_rule judge_by(const struct gate_rule *rule, const struct overall *overall,
                                   enum overall_kind kind) {
  const double rounding = 1e-12;
  const struct change *change = &overall->figures[kind].change;
  struct judged_rule judged = {rule, GATE_NOT_JUDGED, kind, false,
                               overall->figures[kind].why_unknown};
  if (!judged.why_not_judged && kind == OVERALL_STEP && !has_steps(&overall->work) &&
      !rule->is_share && rule->limit > 0)
    judged.why_not_judged = "No steps were found, so give the limit in percent.";
  if (judged.why_not_judged)
    return judged;
  double limit = rule->is_share ? rule->limit * change->before * (1 + rounding) : rule->limit;
  double excess = change->after - change->before - limit;
  double grace = overall->is_one_run_each && kind < OVERALL_LAUNCHES ? GRACE_FOR_ONE_RUN : 0;
  judged.result =
      change->beyond_noise && excess - overall->figures[kind].load_ns > grace * change->before
          ? GATE_FAILED
          : GATE_PASSED;
  judged.is_spared = excess > 0 && judged.result == GATE_PASSED;
  return judged;
}

static struct judged_rule judge_rule(const struct gate_rule *rule, const struct overall *overall) {
  static const enum overall_kind kinds[RULE_SUBJECTS] = {
      OVERALL_STEP, OVERALL_ACTIVE, OVERALL_LAUNCHES, OVERALL_BYTES, OVERALL_WAITS};
  struct judged_rule judged = judge_by(rule, overall, kinds[rule->subject]);
  if (rule->subject != RULE_RUN || judged.result != GATE_PASSED)
    return judged;
  /* A long start-up would hide a slower loop, and the loop alone would hide a slower start-up. */
  struct judged_rule whole = judge_by(rule, overall, OVERALL_PROGRAM);
  return whole.result == GATE_FAILED ? whole : judged;
}

struct gate_verdict gate_judge(const struct gate_rules *rules, const struct overall *overall) {
  struct gate_verdict verdict = {0};
  FOR_EACH (rule, *rules) {
    struct judged_rule judged = judge_rule(rule, overall);
    APPEND(verdict.rules, judged);
    verdict.result = MAX(verdict.result, judged.result);
  }
  return verdict;
}

struct strings unjudged_rules(const struct gate_verdict *verdict) {
  struct strings sentences = {0};
  FOR_EACH (judged, verdict->rules) {
    struct text rules = {0};
    FOR_EACH (other, verdict->rules) {
      if (!judged->why_not_judged || other->why_not_judged != judged->why_not_judged)
        continue;
      if (other < judged)
        break;
      text_separate(&rules, ", ");
      text_add(&rules, "%s", other->rule->text);
    }
    if (rules.length)
      APPEND(sentences,
             format_text("%s cannot be judged. %s", rules.bytes, judged->why_not_judged));
    free(rules.bytes);
  }
  return sentences;
}
