/* The events of one chunk in memory, and the order of the stream. */
#pragma once

#include "merge/stream/event.h"

/* At one instant, the stream goes through these in turn. */
enum stage { STAGE_LAUNCH, STAGE_HOST, STAGE_UNFINISHED_RANGE, STAGE_DEVICE };

/* A place in the stream. A command that was seen to be over has two: one is its launch. */
struct event_key {
  int64_t time;
  uint32_t stage;
  uint32_t index; /* of the event in its list */
};

struct event_list {
  ARRAY(struct event) events;
  struct numbers details;
  size_t command_count;
  size_t completed_count;
  ARRAY(struct event_key) order; /* once it is sorted */
};

/* One for many events comes with the memory of an earlier list. Any thread may call these two. */
struct event_list *event_list_create(bool for_many);
void event_list_free(struct event_list *list);
/* Frees the memory that was kept for later lists. */
void event_list_free_spares(void);

size_t event_list_bytes(const struct event_list *list);

enum { PREFETCH_DISTANCE = 12 };

/* A list passes from core to core, so each event is fetched from another's cache. */
static inline void event_list_prefetch(const struct event_list *list, size_t index) {
  if (index >= list->events.capacity)
    return;
  __builtin_prefetch(&list->events.items[index].start, 1);
  __builtin_prefetch(&list->events.items[index].execution.since_queued, 1);
}

/* Both results are valid until the next is added. Set an event's `detail_at` to `*at`. */
static inline struct event *event_list_add(struct event_list *list) {
  if (UNLIKELY(list->events.count == list->events.capacity))
    list->events.items = array_reserve(list->events.items, &list->events.capacity,
                                       list->events.count + 1, sizeof(struct event));
  event_list_prefetch(list, list->events.count + PREFETCH_DISTANCE);
  return &list->events.items[list->events.count++];
}
void *event_list_add_detail(struct event_list *list, size_t size, size_t *at);

/* Call it for each event of the kind EVENT_COMMAND, once its outcome is set. */
static inline void event_list_count_command(struct event_list *list, struct event *command) {
  list->command_count++;
  if (command->outcome != OUTCOME_UNFINISHED)
    command->execution.number = ++list->completed_count;
}

/* Fills in `order` and the events' details. Nothing may be added afterwards. */
void event_list_sort(struct event_list *list);

/* Orders two events with one time and stage by what they are, and not by where they were stored.
 * 0 if that does not tell them apart. */
int event_compare_at_instant(const struct event *a, const struct event *b);
