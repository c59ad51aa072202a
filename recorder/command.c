#include "recorder/command.h"

#include "recorder/storage.h"

void command_record_init(struct command_record *record, const struct call *call,
                         enum gtap_command_kind kind) {
  record->enqueue = call->span;
  for (size_t field = 0; field < COMMAND_FIELDS; field++)
    record->fields[field] = GTAP_UNKNOWN;
  record->fields[COMMAND_KIND] = kind;
  record->fields[COMMAND_FUNCTION] = call->function;
  record->fields[COMMAND_THREAD] = call->lane->thread;
}

void command_write_submitted(const struct command_record *record) {
  struct lane *lane = recorder_lane();
  if (lane)
    lane_write_numbers(lane, GTAP_COMMAND, record->enqueue, record->fields, COMMAND_FIELDS);
}

/* Differences wrap round, so even nonsense from a driver is kept exactly. */
static uint64_t difference(uint64_t later, uint64_t earlier) {
  return later == GTAP_UNKNOWN || earlier == GTAP_UNKNOWN ? GTAP_UNKNOWN : later - earlier;
}

void command_write_completed(const struct command_record *record, int64_t status,
                             const struct device_times *times, uint64_t seen) {
  struct lane *lane = recorder_lane();
  if (!lane)
    return;
  uint64_t fields[COMPLETION_FIELDS];
  memcpy(fields, record->fields, sizeof record->fields);
  for (size_t field = COMMAND_FIELDS; field < COMPLETION_STATUS; field++)
    fields[field] = GTAP_UNKNOWN;
  fields[COMPLETION_STATUS] = gtap_from_signed(status);
  fields[COMPLETION_START] = times->start;
  fields[COMPLETION_DURATION] = difference(times->end, times->start);
  fields[COMPLETION_SINCE_QUEUED] = difference(times->start, times->queued);
  fields[COMPLETION_SINCE_SUBMITTED] = difference(times->start, times->submitted);
  uint64_t start = record->enqueue.start;
  struct span window = {start, MAX(seen, start) - start};
  lane_write_numbers(lane, GTAP_COMPLETION, window, fields, COMPLETION_FIELDS);
  storage_refine_clock(seen);
  lanes_save_if_due(seen);
}
