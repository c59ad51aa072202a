/* A finding is advice about the program: what it does, the evidence, and what to do instead. */
#pragma once

#include "analysis/findings/detector.h"

struct findings {
  struct finding *items;
  size_t count;
  size_t capacity;
};

/* The largest saving comes first. */
struct findings findings_detect(const struct analysis *analysis);
void findings_free(struct findings *findings);
