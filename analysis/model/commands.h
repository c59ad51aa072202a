/* Finds the earlier commands that a new command or a wait has to wait for. A zeroed one is ready.
 */
#pragma once

#include "analysis/model/graph.h"

struct command_mark {
  uint64_t serial; /* of its node; 0 for no command */
  int64_t start;
  int64_t end;
  uint32_t queue;
  uint32_t thread;
};

struct model_queue {
  struct graph_track key;
  uint32_t number;
  bool is_known;
  bool is_out_of_order;
  struct command_mark last;    /* the one that ends last */
  struct command_mark awaited; /* by its next command, which has not come yet */
};

enum { RECENT_COMMANDS = 128 };

struct known_commands {
  struct index queues;
  struct model_queue *latest_queue;
  struct signal_slot *signals;
  struct command_mark recent[RECENT_COMMANDS];
  uint64_t count;
  int64_t latest_end;
};

struct model_queue *commands_queue(struct known_commands *commands, struct wait_graph *graph,
                                   const struct source *source, uint64_t id);

/* `signal` may be unknown. */
void commands_add(struct known_commands *commands, struct model_queue *queue,
                  struct command_mark mark, uint64_t signal);

/* Only so many are remembered. A wait for a forgotten one is judged by its times. */
void commands_set_signal(struct known_commands *commands, uint64_t signal,
                         struct command_mark mark);
struct command_mark commands_with_signal(const struct known_commands *commands, uint64_t signal);

/* Of the recent commands that ended within the interval, the last to do so. It passes over those on
 * `other_than`, which may be UINT32_MAX. */
struct command_mark commands_ended_in(const struct known_commands *commands,
                                      struct interval interval, uint32_t other_than);

void known_commands_free(struct known_commands *commands);
