/* What a repeated transfer is for, and how to take one out of the graph. */
#pragma once

#include "analysis/findings/detector.h"

enum { FEWEST_REPEATS = 5 };

static inline bool is_mostly(uint64_t part, const struct operation *operation) {
  return 4 * (part + 2) >= 3 * operation->count && 2 * part >= operation->count;
}

static inline bool is_about(uint64_t a, uint64_t b) {
  return a / 2 <= b && b / 2 <= a;
}

static inline double steady_span_ns(const struct subject *subject) {
  return (double)(subject->graph->steady.end - subject->graph->steady.start);
}

static inline uint64_t mean_bytes(const struct operation *operation) {
  return operation->bytes / operation->count;
}

static inline bool is_repeated(const struct operation *operation, enum action action) {
  return operation->key.action == action && operation->count - operation->in_rows >= FEWEST_REPEATS;
}

operation_test is_unchanged_upload, is_value_read, is_array_read;

/* The waits that go with some transfers: those of that trait, about as many as the transfers. */
void remove_their_waits(const struct subject *subject, const struct culprits *transfers,
                        unsigned traits);
/* With the objects that are made for them, and the host's time on their lines. */
void remove_commands(const struct subject *subject, const struct culprits *commands);
