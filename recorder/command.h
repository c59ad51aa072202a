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

/* Fills in what the enqueueing call tells. All else starts as unknown. */
void command_record_init(struct command_record *record, const struct call *call,
                         enum gtap_command_kind kind);

void command_write_submitted(const struct command_record *record);

/* `status` is 0 or the runtime's error. `seen` is a tick at which the command was known to be over.
 */
void command_write_completed(const struct command_record *record, int64_t status,
                             const struct device_times *times, uint64_t seen);
