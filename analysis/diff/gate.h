/* Judges a gate's rules. */
#pragma once

#include "analysis/diff/overall.h"
#include "analysis/diff/rules.h"

/* The worst is last. */
enum gate_result { GATE_PASSED, GATE_FAILED, GATE_NOT_JUDGED };

struct judged_rule {
  const struct gate_rule *rule;
  enum gate_result result;
  enum overall_kind kind; /* of the figure that decided */
  bool is_spared;         /* it is over its limit, but that may be noise */
  const char *why_not_judged;
};

struct gate_verdict {
  ARRAY(struct judged_rule) rules;
  enum gate_result result;
};

/* It points into both arguments. Free `rules.items`. */
struct gate_verdict gate_judge(const struct gate_rules *rules, const struct overall *overall);
/* A sentence for each reason, with the rules that it keeps from being judged. */
struct strings unjudged_rules(const struct gate_verdict *verdict);
