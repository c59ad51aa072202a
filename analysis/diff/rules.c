#include "analysis/diff/rules.h"

#include "base/spelling.h"
#include "options/options.h"

#include <math.h>
#include <string.h>

#define SPACES " \t"
#define SEPARATORS ",;\r\n"
#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

const char *const rule_subject_names[RULE_SUBJECTS] = {"step", "run", "launches", "bytes", "waits"};

static const struct {
  const char *other_name;
  const char *examples;
} subjects[RULE_SUBJECTS] = {
    [RULE_STEP] = {"steps", "step+10% or step+2ms"},
    [RULE_RUN] = {"runs", "run+20% or run+1.5s"},
    [RULE_LAUNCHES] = {"launch", "launches+0 or launches+5%"},
    [RULE_BYTES] = {"byte", "bytes+0, bytes+1M or bytes+5%"},
    [RULE_WAITS] = {"wait", "waits+0 or waits+5%"},
};

static const char *after_spaces(const char *at) {
  return at + strspn(at, SPACES);
}

/* Spaces may stand inside a rule, or between two. A word before a plus sign begins the next. */
static size_t length_of_rule(const char *text) {
  size_t whole = strcspn(text, SEPARATORS);
  for (size_t at = strcspn(text, "+"); at < whole; at++) {
    const char *word = text + at + 1;
    size_t letters = strchr(SPACES, text[at]) ? strspn(word, LETTERS) : 0;
    if (letters && *after_spaces(word + letters) == '+')
      whole = at;
  }
  while (whole && strchr(SPACES, text[whole - 1]))
    whole--;
  return whole;
}

static bool find_subject(const char *name, enum rule_subject *subject) {
  for (*subject = 0; *subject < RULE_SUBJECTS; (*subject)++)
    if (!spelling_distance(name, rule_subject_names[*subject]) ||
        !spelling_distance(name, subjects[*subject].other_name))
      return true;
  return false;
}

static bool read_limit(struct gate_rule *rule, const char *limit) {
  OWNED char *digits = must(strndup(limit, strspn(limit, DIGITS ".")));
  const char *unit = after_spaces(limit + strlen(digits));
  char *rest = NULL;
  double number = strtod(digits, &rest);
  if (rest == digits || *rest || !isfinite(number))
    return false;
  rule->is_share = strcmp(unit, "%") == 0;
  rule->limit = number / 100;
  if (rule->is_share || (!*unit && number == 0))
    return true;
  /* A bare number might mean percent or seconds, and "m" minutes or milliseconds. */
  if (rule->subject <= RULE_RUN && (!*unit || !spelling_distance(unit, "m")))
    return false;
  char problem[OPTION_PROBLEM_SIZE];
  uint64_t amount = 0;
  OWNED char *padded = format_text("%s%s", *limit == '.' ? "0" : "", limit);
  bool is_valid = rule->subject == RULE_BYTES ? option_parse_bytes(padded, &amount)
                  : rule->subject > RULE_RUN  ? option_parse_count(padded, &amount, problem)
                                              : option_parse_time(padded, &amount, problem);
  rule->limit = (double)amount;
  return is_valid;
}

static char *add_rule(struct gate_rules *rules, const char *typed) {
  struct gate_rule rule = {0};
  OWNED char *name = must(strndup(typed, strspn(typed, LETTERS)));
  if (!find_subject(name, &rule.subject))
    return format_text("begin with step, run, launches, bytes or waits, as in step+10%%");
  const char *plus = after_spaces(typed + strlen(name));
  if (*plus != '+' || !read_limit(&rule, after_spaces(plus + 1)))
    return format_text("write by how much it may grow, as in %s", subjects[rule.subject].examples);
  struct text text = {0};
  text_add(&text, "%s", rule_subject_names[rule.subject]);
  for (const char *at = plus; *at; at = after_spaces(at + 1))
    text_add_bytes(&text, at, 1);
  rule.text = text_take(&text);
  APPEND(*rules, rule);
  return NULL;
}

char *rules_parse(struct gate_rules *rules, const char *typed) {
  size_t known = rules->count;
  for (const char *at = typed; *(at += strspn(at, SPACES SEPARATORS));) {
    OWNED char *rule = must(strndup(at, length_of_rule(at)));
    OWNED char *problem = add_rule(rules, rule);
    if (problem)
      return format_text("'%s' is not a rule; %s", rule, problem);
    at += strlen(rule);
  }
  return rules->count > known ? NULL : format_text("it needs a rule, such as step+10%%");
}

void rules_free(struct gate_rules *rules) {
  FOR_EACH (rule, *rules)
    free(rule->text);
  free(rules->items);
}
