/* The two records of a device command: one when it is submitted, one when it is seen complete. */
#pragma once

#include "recorder/call.h"

struct command_record {
  struct span enqueue;
  uint64_t fields[COMMAND_FIELDS];
};

/* Raw device times in nanoseconds. Any may be GTAP_UNKNOWN. */
struct device_times {
  uint64_t queued;
  uint64_t submitted;
  uint64_t start;
  uint64_t end;
};

#define DEVICE_TIMES_UNKNOWN                                                                       \
  ((struct device_times){GTAP_UNKNOWN, GTAP_UNKNOWN, GTAP_UNKNOWN, GTAP_UNKNOWN})

static inline void command_record_clear(struct command_record *record, struct span enqueue) {
  record->enqueue = enqueue;
#pragma GCC unroll 32
  for (size_t field = 0; field < COMMAND_FIELDS; field++)
    record->fields[field] = GTAP_UNKNOWN;
}

/* Fills in what the enqueueing call tells. All else starts as unknown. */
void command_record_init(struct command_record *record, const struct call *call,
                         enum gtap_command_kind kind);

void command_write_submitted(const struct command_record *record);

/* `status` is 0 or the runtime's error. `seen` is a tick at which the command was known to be over.
 */
void command_write_completed(const struct command_record *record, int64_t status,
                             const struct device_times *times, uint64_t seen);

/* A hardware counter's value for one kernel. One that is not known is left out. */
struct kernel_reading {
  uint64_t counter;
  double value;
};

/* Returns the counter's number. `bytes_each` is for one that counts memory traffic. */
uint64_t counter_describe(const char *name, const char *unit, enum gtap_counter_meaning meaning,
                          uint64_t bytes_each);

/* In place of command_write_completed, for a kernel that ran alone and was counted. */
void command_write_counted(const struct command_record *record, const struct device_times *times,
                           uint64_t seen, const struct kernel_reading *readings, size_t count);
