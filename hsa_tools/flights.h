/* Packets and copies in flight. Each completes into a signal of the collector's, which yields its
 * times. The program's own signal fires after those, and those of all earlier work, are written. */
#pragma once

#include "hsa_tools/runtime.h"
#include "recorder/command.h"

struct flight;

/* A queue's flights, oldest first. It must outlive them. A zeroed one is empty. */
struct line {
  uint64_t finished; /* the position after the latest packet known to be over */
  uint64_t in_flight;
  struct flight *first;
  struct flight **end;
  struct line *next_busy;
};

struct flight_plan {
  bool recorded; /* else it is tracked only for its progress, and `record` need not be set */
  bool is_copy;
  bool program_wants_times;
  bool waits_for_earlier; /* of its line */
  hsa_agent_t agent;
  hsa_signal_t program_signal; /* may be 0 */
  struct line *line;           /* NULL for a copy */
  uint64_t position;           /* of its last packet */
  struct turn *turn;           /* may be NULL; once submitted, it is the flight's to free */
  struct command_record record;
};

/* Returns false if the pool of signals is used up. Else `*signal` is for the work to complete into.
 */
bool flight_launch(const struct flight_plan *plan, hsa_signal_t *signal);

/* The same in two steps, for work that the runtime may refuse. Unless the first returns NULL, one
 * of the other two must follow. */
struct flight *flight_prepare(const struct flight_plan *plan, hsa_signal_t *signal);
void flight_submit(struct flight *flight, struct span enqueue);
void flight_cancel(struct flight *flight);

bool flights_line_is_empty(const struct line *line);

/* Records what has finished, and fires the program's signals for it. It never waits for the device.
 * False if flights cannot be followed any more. */
bool flights_collect(void);
bool flights_any_unfinished(void);

/* The times of the copy that last fired this signal of the program's, if the collector made it. */
bool flights_copy_times(hsa_signal_t signal, hsa_amd_profiling_async_copy_time_t *times);
void flights_forget_copy_times(hsa_signal_t signal);

void flights_start(void);
void flights_stop(void);
