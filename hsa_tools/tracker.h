/* Follows packets and copies until they are over. The device stamps its times into the signal that
 * each completes.
 *
 * - Work without a signal gets one of the collector's.
 * - Work keeps the program's signal, which is only *watched*: the collector reads it before the
 *   program learns of the end, or uses the signal again.
 * - A signal that several commands count down holds only the last one's times. Such work gets a
 *   signal of the collector's too, and the collector *relays* the end to the program's. */
#pragma once

#include "hsa_tools/commands.h"

struct tracked_command;

/* A queue's tracked commands, oldest first. A zeroed one is empty. */
struct tracked_list {
  hsa_agent_t agent;
  uint64_t finished; /* the position after the latest packet known to be over */
  uint64_t in_flight;
  struct tracked_command *first;
  struct tracked_command **end;
  struct tracked_list *next_busy;
};

struct tracking_plan {
  bool recorded; /* else it is tracked only for its progress, and `command` need not be set */
  bool is_copy;
  bool program_wants_times;
  bool waits_for_earlier; /* in its list */
  bool may_relay;
  bool must_relay;
  struct tracked_list *list;    /* NULL for a copy */
  uint64_t position;            /* of its last packet */
  struct serial_kernel *serial; /* may be NULL */
  struct hsa_command command;
};

/* Starts to follow work that is about to be submitted, and may change `*signal` for it. Returns
 * NULL if the work must go untimed. A packet's submission is recorded here. A copy's is the
 * caller's to record, with the id that the plan now has, unless the runtime refuses it. */
struct tracked_command *tracker_add(struct tracking_plan *plan, hsa_signal_t *signal);
/* For a copy that the runtime has refused. */
void tracker_cancel(struct tracked_command *tracked, uint64_t id);

/* Records what has finished. It never waits for the device. False if commands cannot be followed
 * any more. */
bool tracker_collect(void);
/* The same for recorder/block_steps.h. */
bool tracker_collect_until(uint64_t until);
bool tracker_any_unfinished(void);

/* For before the program learns a signal's value: all that has finished is then in the file. */
void tracker_catch_up(hsa_signal_t signal);
/* For before the program changes a signal, submits untimed work with it, or destroys it. */
void tracker_change_signal(hsa_signal_t signal);
void tracker_reuse_signal(hsa_signal_t signal);
void tracker_forget_signal(hsa_signal_t signal);

/* Once its queue is gone. Returns false if commands still refer to the list. */
bool tracker_close_list(struct tracked_list *list);

/* For the worker. Relays what has finished, and returns whether any relay is still to come. */
bool tracker_relay(void);

/* The times of the copy that was last relayed to this signal. */
bool tracker_copy_times(hsa_signal_t signal, hsa_amd_profiling_async_copy_time_t *times);

void tracker_start(void);
/* Records what has finished, and gives the runtime back the signals that are not in use. */
void tracker_release_spares(void);
void tracker_stop(void);
