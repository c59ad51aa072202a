/* A finding is advice about the program: what it does, the evidence, and what to do instead. */
#pragma once

#include "analysis/analysis.h"

struct finding {
  const char *code;
  const char *remedy;
  char *message;
  struct strings evidence;
  uint64_t saving_ns; /* an estimate of the most that one process could gain; may be unknown */
};

struct findings {
  struct finding *items;
  size_t count;
  size_t capacity;
};

/* The largest saving comes first. */
struct findings findings_detect(const struct analysis *analysis);
void findings_free(struct findings *findings);
