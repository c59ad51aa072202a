/* The rules of a gate, as people type them: "step+10%, bytes+1M". */
#pragma once

#include "support/text.h"

enum rule_subject { RULE_STEP, RULE_RUN, RULE_LAUNCHES, RULE_BYTES, RULE_WAITS, RULE_SUBJECTS };

struct gate_rule {
  char *text; /* its subject's own name, and its limit as typed but without spaces */
  enum rule_subject subject;
  bool is_share;
  double limit; /* by how much it may grow: a share, or else nanoseconds, bytes or a count */
};

struct gate_rules {
  struct gate_rule *items;
  size_t count;
  size_t capacity;
};

extern const char *const rule_subject_names[RULE_SUBJECTS];

/* Adds at least one rule and returns NULL; or returns a new phrase on what is wrong. */
char *rules_parse(struct gate_rules *rules, const char *typed);
void rules_free(struct gate_rules *rules);
