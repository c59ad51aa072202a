#include "merge/stream/merger.h"

struct cursor {
  struct event_key key;
  struct event *event;
  struct event_list *list; /* NULL if it is in the file */
  struct spilled_list spilled;
  size_t taken;
  size_t count;
  uint64_t age;
  uint64_t earlier_commands;
  const struct process *process;
};

struct event_identity {
  const struct source *source;
  uint64_t kind;
  uint64_t id;
};

ALWAYS_INLINE bool precedes(const struct cursor *a, const struct cursor *b) {
  if (a->key.time != b->key.time)
    return a->key.time < b->key.time;
  if (a->key.stage != b->key.stage)
    return a->key.stage < b->key.stage;
  int order = event_compare_at_instant(a->event, b->event);
  return order ? order < 0 : a->age < b->age;
}

ALWAYS_INLINE void sift_down(struct cursor **heap, size_t count) {
  struct cursor *moving = heap[0];
  size_t at = 0;
  for (size_t child = 1; child < count; child = 2 * at + 1) {
    child += child + 1 < count && precedes(heap[child + 1], heap[child]);
    if (!precedes(heap[child], moving))
      break;
    heap[at] = heap[child];
    at = child;
  }
  heap[at] = moving;
}

/* False at the end of its list. */
ALWAYS_INLINE bool advance(struct merger *merger, struct cursor *cursor) {
  if (UNLIKELY(cursor->taken == cursor->count))
    return false;
  if (cursor->list) {
    cursor->key = cursor->list->order.items[cursor->taken];
    cursor->event = &cursor->list->events.items[cursor->key.index];
    size_t ahead = MIN(cursor->taken + 2 * (size_t)PREFETCH_DISTANCE, cursor->count - 1);
    event_list_prefetch(cursor->list, cursor->list->order.items[ahead].index);
  } else {
    cursor->event = spill_next(&merger->spill, &cursor->spilled, &cursor->key);
  }
  cursor->taken++;
  return cursor->event;
}

static void release(struct merger *merger, struct cursor *cursor) {
  if (cursor->list) {
    merger->bytes -= event_list_bytes(cursor->list);
    event_list_free(cursor->list);
  } else {
    spill_release(&merger->spill, &cursor->spilled);
  }
  free(cursor);
}

static void end_list(struct merger *merger, struct cursor *cursor) {
  if (merger->list_ended)
    merger->list_ended(merger->context, cursor->process);
  release(merger, cursor);
}

/* The event that was returned last had to stay valid until now. */
ALWAYS_INLINE void move_past_taken(struct merger *merger) {
  if (!merger->top_was_taken)
    return;
  merger->top_was_taken = false;
  struct cursor **heap = merger->heap.items;
  if (UNLIKELY(!advance(merger, heap[0]))) {
    end_list(merger, heap[0]);
    heap[0] = heap[--merger->heap.count];
  }
  sift_down(heap, merger->heap.count);
}

static bool should_spill(const struct merger *merger, const struct event_list *list) {
  size_t bytes = event_list_bytes(list);
  return merger->spill.directory && merger->bytes + bytes > merger->most_bytes &&
         list->order.count && bytes > SPILL_WINDOW;
}

void merger_add(struct merger *merger, struct event_list *list, const struct process *process) {
  move_past_taken(merger);
  struct cursor *cursor = NEW(struct cursor);
  *cursor = (struct cursor){.count = list->order.count,
                            .age = merger->lists++,
                            .earlier_commands = merger->commands,
                            .process = process};
  merger->commands += list->completed_count;
  if (should_spill(merger, list) && spill_write(&merger->spill, list, &cursor->spilled)) {
    event_list_free(list);
  } else {
    cursor->list = list;
    merger->bytes += event_list_bytes(list);
  }
  if (!advance(merger, cursor)) {
    end_list(merger, cursor);
    return;
  }
  APPEND(merger->heap, cursor);
  struct cursor **heap = merger->heap.items;
  for (size_t at = merger->heap.count - 1; at && precedes(cursor, heap[(at - 1) / 2]);) {
    heap[at] = heap[(at - 1) / 2];
    heap[at = (at - 1) / 2] = cursor;
  }
}

ALWAYS_INLINE struct event_identity identity_of(const struct event *event) {
  uint64_t id = event->kind == EVENT_COMMAND ? event->execution.id : event->range.id;
  return (struct event_identity){event->source, event->kind, id};
}

static int compare_identities(const void *left, const void *right) {
  return memcmp(left, right, sizeof(struct event_identity));
}

ALWAYS_INLINE void note_finished(struct merger *merger, const struct event *event, int64_t time) {
  if (merger->instant != time)
    merger->finished.count = 0;
  merger->instant = time;
  merger->finished_is_sorted = false;
  APPEND(merger->finished, identity_of(event));
}

/* The stages put each whole record before the one for its beginning. */
static bool has_finished(struct merger *merger, const struct event *event) {
  if (merger->instant != event->start || !merger->finished.count)
    return false;
  if (!merger->finished_is_sorted)
    SORT(merger->finished, compare_identities);
  merger->finished_is_sorted = true;
  struct event_identity wanted = identity_of(event);
  return bsearch(&wanted, merger->finished.items, merger->finished.count, sizeof wanted,
                 compare_identities);
}

/* NULL if the cursor stands at nothing to deliver. */
ALWAYS_INLINE const struct event *event_at(struct merger *merger, const struct cursor *cursor) {
  struct event *event = cursor->event;
  if (cursor->key.stage == STAGE_LAUNCH) {
    note_finished(merger, event, cursor->key.time);
    if (event->outcome != OUTCOME_TIMED)
      return NULL;
    merger->launch = *event;
    merger->launch.kind = EVENT_LAUNCH;
    merger->launch.execution.number += cursor->earlier_commands;
    return &merger->launch;
  }
  if (UNLIKELY(event->outcome == OUTCOME_UNFINISHED)) {
    if (has_finished(merger, event))
      return NULL;
    if (event->kind == EVENT_COMMAND)
      event->execution.number = ++merger->commands;
  } else if (event->kind == EVENT_COMMAND) {
    event->execution.number += cursor->earlier_commands;
  } else if (event->kind == EVENT_RANGE || event->kind == EVENT_NOT_RECORDED) {
    note_finished(merger, event, event->start);
    if (event->range.thread_ended)
      event->outcome = OUTCOME_UNFINISHED;
  }
  return event;
}

const struct event *merger_next(struct merger *merger, int64_t before) {
  const struct event *event = NULL;
  while (!event) {
    move_past_taken(merger);
    if (!merger->heap.count || merger->heap.items[0]->key.time >= before)
      return NULL;
    merger->top_was_taken = true;
    event = event_at(merger, merger->heap.items[0]);
  }
  return event;
}

double merger_lists_left(const struct merger *merger) {
  double left = 0;
  FOR_EACH (cursor, merger->heap)
    left += 1 - (double)(*cursor)->taken / (double)(*cursor)->count;
  return left;
}

void merger_free(struct merger *merger) {
  FOR_EACH (cursor, merger->heap)
    release(merger, *cursor);
  free(merger->heap.items);
  free(merger->finished.items);
  spill_close(&merger->spill);
}
