/* Finds what a misspelt word was meant to be. Letter case, and `-` against `_`, do not count. */
#pragma once

#include <stddef.h>

size_t spelling_distance(const char *typed, const char *candidate);

/* Start with {.typed = word}, then offer every valid spelling. */
struct suggestion {
  const char *typed;
  const char *nearest;
  size_t distance;
};

void suggestion_consider(struct suggestion *suggestion, const char *candidate);
