/* A finding is advice about the program: what it does, the evidence, and what to do instead. */
#pragma once

#include "analysis/findings/detector.h"

/* In the order in which to follow them, with the minor ones last. */
struct findings {
  struct finding *items;
  size_t count;
  size_t capacity;
  /* The one that they are about, and that the rest of the answer should be; or NULL. */
  const struct wait_graph *graph;
};

struct findings findings_detect(const struct analysis *analysis);
void findings_free(struct findings *findings);
