/* Packets and copies in flight. The device stamps its times into the signal that each completes.
 *
 * - Work without a signal gets one of the collector's.
 * - Work keeps the program's signal, which is only *watched*: the collector reads it before the
 *   program learns of the end, or uses the signal again.
 * - A signal that several commands count down holds only the last one's times. Such work gets a
 *   signal of the collector's too, and the collector *relays* the end to the program's. */
#pragma once

#include "hsa_tools/commands.h"

struct flight;

/* A queue's flights, oldest first. A zeroed one is empty. */
struct line {
  hsa_agent_t agent;
  uint64_t finished; /* the position after the latest packet known to be over */
  uint64_t in_flight;
  struct flight *first;
  struct flight **end;
  struct line *next_busy;
};

struct flight_plan {
  bool recorded; /* else it is tracked only for its progress, and `command` need not be set */
  bool is_copy;
  bool program_wants_times;
  bool waits_for_earlier; /* of its line */
  bool may_relay;
  bool must_relay;
  struct line *line; /* NULL for a copy */
  uint64_t position; /* of its last packet */
  struct turn *turn; /* may be NULL */
  struct hsa_command command;
};

/* Starts to follow work that is about to be submitted, and may change `*signal` for it. Returns
 * NULL if the work must go untimed. A packet's submission is recorded here. A copy's is the
 * caller's to record, with the id that the plan now has, unless the runtime refuses it. */
struct flight *flight_launch(struct flight_plan *plan, hsa_signal_t *signal);
/* For a copy that the runtime has refused. */
void flight_cancel(struct flight *flight, uint64_t id);

/* Records what has finished. It never waits for the device. False if flights cannot be followed any
 * more. */
bool flights_collect(void);
bool flights_any_unfinished(void);

/* For before the program learns a signal's value: all that has finished is then in the file. */
void flights_catch_up(hsa_signal_t signal);
/* For before the program changes a signal, submits untimed work with it, or destroys it. */
void flights_change_signal(hsa_signal_t signal);
void flights_reuse_signal(hsa_signal_t signal);
void flights_forget_signal(hsa_signal_t signal);

/* Once its queue is gone. Returns false if flights still refer to the line. */
bool flights_close_line(struct line *line);

/* For the worker. Relays what has finished, and returns whether any relay is still to come. */
bool flights_relay(void);

/* The times of the copy that was last relayed to this signal. */
bool flights_copy_times(hsa_signal_t signal, hsa_amd_profiling_async_copy_time_t *times);

void flights_start(void);
/* Records what has finished, and gives the runtime back the signals that are not in use. */
void flights_release_spares(void);
void flights_stop(void);
