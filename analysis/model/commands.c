#include "analysis/model/commands.h"

enum { SIGNAL_BITS = 10 };

struct signal_slot {
  uint64_t signal;
  struct command_mark mark;
};

struct model_queue *commands_queue(struct known_commands *commands, struct wait_graph *graph,
                                   const struct source *source, uint64_t id) {
  struct model_queue *queue = commands->latest_queue;
  if (queue && queue->key.id == id && queue->key.source == source)
    return queue;
  struct graph_track key = {source, id};
  queue = index_entry(&commands->queues, &key, sizeof key, sizeof *queue);
  if (!queue->is_known) {
    const struct queue *described = map_get(&source->queues, id);
    queue->is_known = true;
    queue->is_out_of_order = described && described->is_out_of_order;
    queue->number = (uint32_t)graph->queues.count;
    APPEND(graph->queues, key);
  }
  return commands->latest_queue = queue;
}

static size_t slot_of(uint64_t signal) {
  return (size_t)(signal * 0x9e3779b97f4a7c15U >> (64 - SIGNAL_BITS));
}

void commands_set_signal(struct known_commands *commands, uint64_t signal,
                         struct command_mark mark) {
  if (!commands->signals)
    commands->signals = must(calloc(1 << SIGNAL_BITS, sizeof *commands->signals));
  commands->signals[slot_of(signal)] = (struct signal_slot){signal, mark};
}

struct command_mark commands_with_signal(const struct known_commands *commands, uint64_t signal) {
  const struct signal_slot *slot = commands->signals ? &commands->signals[slot_of(signal)] : NULL;
  return slot && slot->signal == signal ? slot->mark : (struct command_mark){0};
}

void commands_add(struct known_commands *commands, struct model_queue *queue,
                  struct command_mark mark, uint64_t signal) {
  if (!queue->last.serial || mark.end >= queue->last.end)
    queue->last = mark;
  commands->latest_end = commands->count ? MAX(commands->latest_end, mark.end) : mark.end;
  commands->recent[commands->count++ % RECENT_COMMANDS] = mark;
  if (signal != GTAP_UNKNOWN)
    commands_set_signal(commands, signal, mark);
}

struct command_mark commands_ended_in(const struct known_commands *commands,
                                      struct interval interval, uint32_t other_than) {
  struct command_mark found = {0};
  if (commands->latest_end < interval.start)
    return found;
  for (uint64_t back = 1; back <= MIN(commands->count, RECENT_COMMANDS); back++) {
    const struct command_mark *mark = &commands->recent[(commands->count - back) % RECENT_COMMANDS];
    if (mark->queue == other_than || mark->end < interval.start || mark->end > interval.end)
      continue;
    if (!found.serial || mark->end > found.end)
      found = *mark;
    if (commands->queues.entries.count == 1 || found.end == commands->latest_end)
      break;
  }
  return found;
}

void known_commands_free(struct known_commands *commands) {
  index_free(&commands->queues);
  free(commands->signals);
  commands->signals = NULL;
  commands->latest_queue = NULL;
}
