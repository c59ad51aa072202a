#include "analysis/lines/doings.h"

uint64_t total_of_states(const uint64_t state_ns[GTAP_STATE_COUNT]) {
  uint64_t ns = 0;
  for (size_t state = 0; state < GTAP_STATE_COUNT; state++)
    ns += state_ns[state];
  return ns;
}

void add_states(uint64_t total[GTAP_STATE_COUNT], const uint64_t more[GTAP_STATE_COUNT]) {
  for (size_t state = 0; state < GTAP_STATE_COUNT; state++)
    total[state] += more[state];
}

enum gtap_thread_state main_state(const uint64_t state_ns[GTAP_STATE_COUNT]) {
  uint64_t total = total_of_states(state_ns);
  enum gtap_thread_state state = 0;
  while (state < MIXED_STATES && state_ns[state] < total - state_ns[state])
    state++;
  return state;
}

static struct time_at_line *time_at(struct doings *doings, const struct own_line *line) {
  return index_entry(&doings->entries, &line, sizeof(void *), sizeof(struct time_at_line));
}

void add_doing(struct doings *doings, struct doing doing, uint64_t ns) {
  time_at(doings, doing.line)->state_ns[doing.state] += ns;
}

/* A line tells the user more than time without one. */
static uint64_t worth_of(const struct time_at_line *at) {
  return total_of_states(at->state_ns) * (at->line ? 2 : 1);
}

struct main_doing main_doing_of(const struct doings *doings) {
  struct main_doing doing = {0};
  uint64_t most = 0;
  FOR_EACH (entry, doings->entries.entries) {
    const struct time_at_line *at = *entry;
    if (worth_of(at) > most) {
      most = worth_of(at);
      doing.line = at->line;
    }
  }
  FOR_EACH (entry, doings->entries.entries) {
    const struct time_at_line *at = *entry;
    if (at->line == doing.line ||
        (at->line && doing.line && own_functions_compare(at->line, doing.line) == 0))
      doing.ns += total_of_states(at->state_ns);
  }
  return doing;
}
