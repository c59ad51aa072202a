/* Time by what a thread was doing, and the one place that best explains it. */
#pragma once

#include "format/records.h"
#include "merge/own_lines.h"

/* Where a thread was, and how. */
struct doing {
  const struct own_line *line; /* NULL if unknown */
  enum gtap_thread_state state;
};

static inline bool is_blocked(enum gtap_thread_state state) {
  return state != GTAP_RUNNING && state != GTAP_WAITING_FOR_CPU;
}

uint64_t total_of_states(const uint64_t state_ns[GTAP_STATE_COUNT]);
void add_states(uint64_t total[GTAP_STATE_COUNT], const uint64_t more[GTAP_STATE_COUNT]);

/* The state that has at least half of the time, or else MIXED_STATES. */
#define MIXED_STATES GTAP_STATE_COUNT
enum gtap_thread_state main_state(const uint64_t state_ns[GTAP_STATE_COUNT]);

struct time_at_line {
  const struct own_line *line;
  uint64_t state_ns[GTAP_STATE_COUNT];
};

/* Of struct time_at_line. A zeroed one is empty. */
struct doings {
  struct index entries;
};

void add_doing(struct doings *doings, struct doing doing, uint64_t ns);

struct main_doing {
  const struct own_line *line;
  uint64_t ns; /* in that line's function; 0 if nothing was seen */
};

/* The line that had most time. */
struct main_doing main_doing_of(const struct doings *doings);
