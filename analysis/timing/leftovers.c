#include "analysis/timing/leftovers.h"

struct watched_queue {
  struct watched_queue_key {
    const struct source *source;
    uint64_t id;
  } key;
  bool is_occupied;
  int64_t freed_by; /* the start of a command that was enqueued from this time on frees it */
};

static struct watched_queue *queue_of(struct leftovers *leftovers, const struct source *source,
                                      uint64_t id) {
  struct watched_queue_key key = {source, id};
  return index_entry(&leftovers->queues, &key, sizeof key, sizeof(struct watched_queue));
}

static void occupy(struct leftovers *leftovers, struct watched_queue *queue, int64_t freed_by) {
  leftovers->occupied += !queue->is_occupied;
  queue->is_occupied = true;
  queue->freed_by = freed_by;
}

static void set_free(struct leftovers *leftovers, struct watched_queue *queue) {
  leftovers->occupied -= queue->is_occupied;
  queue->is_occupied = false;
}

static void extend(struct leftovers *leftovers, int64_t until) {
  leftovers->until = leftovers->has_until ? MAX(leftovers->until, until) : until;
  leftovers->has_until = true;
}

/* The pairing leaves such a runtime's commands out, so they could free no queue. */
static bool serves_another(const struct source *source) {
  FOR_EACH (other, source->process->sources)
    if (source_runs_on(*other, source))
      return true;
  return false;
}

void leftovers_take(struct leftovers *leftovers, const struct event *leftover) {
  if (serves_another(leftover->source))
    return;
  struct watched_queue *queue = queue_of(leftovers, leftover->source, leftover->leftover.queue);
  switch (leftover->leftover.state) {
  case GTAP_LEFTOVER_PRESENT:
    occupy(leftovers, queue, INT64_MAX);
    break;
  case GTAP_LEFTOVER_AHEAD:
    occupy(leftovers, queue, leftover->start);
    break;
  case GTAP_LEFTOVER_OVER:
    set_free(leftovers, queue);
    break;
  case GTAP_LEFTOVER_TIMED:
    extend(leftovers, leftover->end);
    break;
  case GTAP_LEFTOVER_OWN_WORK:
    extend(leftovers, leftover->start + 1);
  }
}

void leftovers_take_command(struct leftovers *leftovers, const struct event *command) {
  struct watched_queue *queue = queue_of(leftovers, command->source, command->command->queue);
  bool is_work = command_is_work(command->command);
  if (command->outcome == OUTCOME_UNFINISHED) {
    if (is_work)
      occupy(leftovers, queue, command->start + 1);
    return;
  }
  if (command->execution.enqueued >= queue->freed_by)
    set_free(leftovers, queue);
  if (command->outcome == OUTCOME_BAD_TIMESTAMPS && is_work)
    extend(leftovers, command->execution.seen_over);
}
