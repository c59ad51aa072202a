/* A diagnosis says why a profile is empty or partial: its cause, the evidence, and the next step.
 */
#pragma once

#include "support/text.h"

enum situation {
#define SITUATION(name, ...) name,
#include "config/diagnoses.def"
  SITUATION_COUNT
};

/* In `message` and `remedy`, {0} to {9} stand for the details given to DIAGNOSE. */
struct situation_text {
  const char *code;
  const char *message;
  const char *remedy;
  const char *note; /* the topic of a collector's note that raises it, with who and the text */
  bool explains_emptiness; /* it is reason enough for a profile to have no kernel */
};

extern const struct situation_text situations[SITUATION_COUNT];

struct diagnosis {
  char *code;
  char *message;
  char *remedy;
  struct strings evidence;
  uint64_t awaited_file; /* it holds until the file whose id begins so is among the inputs; or 0 */
};

struct diagnoses {
  struct diagnosis *items;
  size_t count;
  size_t capacity;
};

/* The result is valid until the next one is added. Give "" where a situation has no details. */
#define DIAGNOSE(list, situation, ...)                                                             \
  diagnoses_add(list, situation, (const char *const[]){__VA_ARGS__, NULL})
struct diagnosis *diagnoses_add(struct diagnoses *list, enum situation situation,
                                const char *const *details);

/* For one read from a file. `evidence` has a line per item, and may be NULL. Repeats are dropped.
 */
struct diagnosis *diagnoses_add_stored(struct diagnoses *list, const char *code,
                                       const char *message, const char *remedy,
                                       const char *evidence);
char *diagnosis_join_evidence(const struct diagnosis *diagnosis);

PRINTF_LIKE(2) void diagnosis_add_evidence(struct diagnosis *diagnosis, const char *format, ...);
void diagnosis_add_lines(struct diagnosis *diagnosis, const char *lines, size_t most);

bool diagnoses_include(const struct diagnoses *list, enum situation situation);
void diagnoses_free(struct diagnoses *list);
