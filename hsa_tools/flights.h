/* Packets and copies in flight. Each completes into a signal of the collector's, which yields its
 * times. The program's own signal fires after those, and those of all earlier work, are written. */
#pragma once

#include "hsa_tools/runtime.h"
#include "recorder/command.h"

/* How far a queue has got. It outlives the queue while flights refer to it. */
struct progress {
  uint64_t finished; /* the position after the latest packet known to be over */
  uint64_t in_flight;
};

struct flight_plan {
  struct command_record record;
  bool recorded; /* else it is tracked only for its progress */
  bool is_copy;
  bool program_wants_times;
  hsa_agent_t agent;
  hsa_signal_t program_signal; /* may be 0 */
  struct progress *progress;   /* may be NULL */
  uint64_t position;           /* of its last packet */
  struct turn *turn;           /* may be NULL; once submitted, it is the flight's to free */
};

struct flight;

/* Returns NULL if the pool of signals is used up. Else `*signal` is for the work to complete into,
 * and one of the next two must follow. */
struct flight *flight_prepare(const struct flight_plan *plan, hsa_signal_t *signal);
void flight_submit(struct flight *flight, struct span enqueue);
void flight_cancel(struct flight *flight);

/* Records what has finished, and fires the program's signals for it. It never waits. */
void flights_collect(void);

/* The times of the copy that last fired this signal of the program's, if the collector made it. */
bool flights_copy_times(hsa_signal_t signal, hsa_amd_profiling_async_copy_time_t *times);
void flights_forget_copy_times(hsa_signal_t signal);

void flights_start(void);
void flights_stop(void);
