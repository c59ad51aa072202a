/* The one account of what a process's record lacks. A figure or a finding names the effects that it
 * cannot bear, and is withheld from a process that has one. */
#pragma once

#include "merge/stream/event.h"

enum missing_effect {
  MISSING_STRETCHES = 1 << 0,      /* at known times; the rest is whole */
  MISSING_COMMANDS = 1 << 1,       /* at unknown times, so no time is known to be idle */
  MISSING_CALLS = 1 << 2,          /* at unknown times */
  MISSING_OVERLAP = 1 << 3,        /* counters ran the kernels one at a time */
  MISSING_AMONG_RECORDED = 1 << 4, /* commands, even where the calls and ranges are there */
  MISSING_ANYTHING = MISSING_STRETCHES | MISSING_COMMANDS | MISSING_CALLS,
};

/* The first are those of enum omission, which come as events. */
enum missing_cause {
  CAUSE_UNTIMED_COMMANDS = OMISSION_COUNT,
  CAUSE_FILTERED_COMMANDS,
  CAUSE_FILTERED_CALLS,
  CAUSE_UNSEEN_COMMANDS,
  CAUSE_UNSEEN_CALLS,
  CAUSE_PAUSES_AT_UNKNOWN_TIMES,
  CAUSE_DROPS_AT_UNKNOWN_TIMES,
  CAUSE_DAMAGE,
  CAUSE_COUNT
};

/* A zeroed one lacks nothing. */
struct missing {
  unsigned causes; /* a bit for each */
  unsigned effects;
};

void missing_add(struct missing *missing, enum missing_cause cause);
/* Adds what the process's files say of themselves. Call it after the walk, which finds damage. */
void missing_add_from_files(struct missing *missing, const struct process *process);

/* "paused, dropped". A new string, which is empty if nothing is missing. */
char *describe_missing(struct missing missing);
/* A word for each cause, as in `filtered_commands`. */
struct strings missing_names(struct missing missing);
/* The reverse, for words with spaces between. Those of a newer version are passed over. */
void missing_add_named(struct missing *missing, const char *names);

/* A share is still given if under 1% of the time that it rests on was not recorded. */
static inline bool is_more_than_negligible(uint64_t missing_ns, uint64_t whole_ns) {
  return missing_ns > whole_ns / 100;
}
