#include "merge/stream/event_list.h"

#include "base/os/threads.h"

/* Fresh pages cost more than decoding into them does, so large lists are used again. */
enum { MOST_SPARES = 8, MOST_SPARE_BYTES = 16 << 20, WORTH_KEEPING_BYTES = 256 << 10 };

static struct {
  struct os_mutex lock;
  struct event_list *lists[MOST_SPARES];
  size_t count;
  size_t bytes;
} spares;

size_t event_list_bytes(const struct event_list *list) {
  return list->events.capacity * sizeof *list->events.items +
         list->details.capacity * sizeof *list->details.items +
         list->order.capacity * sizeof *list->order.items;
}

struct event_list *event_list_create(bool for_many) {
  struct event_list *list = NULL;
  os_mutex_lock(&spares.lock);
  if (for_many && spares.count) {
    list = spares.lists[--spares.count];
    spares.bytes -= event_list_bytes(list);
  }
  os_mutex_unlock(&spares.lock);
  return list ? list : NEW(struct event_list);
}

static void destroy(struct event_list *list) {
  free(list->events.items);
  free(list->details.items);
  free(list->order.items);
  free(list);
}

void event_list_free(struct event_list *list) {
  size_t bytes = event_list_bytes(list);
  list->events.count = list->details.count = list->order.count = 0;
  list->command_count = list->completed_count = 0;
  os_mutex_lock(&spares.lock);
  bool kept = bytes >= WORTH_KEEPING_BYTES && spares.count < MOST_SPARES &&
              spares.bytes + bytes <= MOST_SPARE_BYTES;
  if (kept) {
    spares.lists[spares.count++] = list;
    spares.bytes += bytes;
  }
  os_mutex_unlock(&spares.lock);
  if (!kept)
    destroy(list);
}

void event_list_free_spares(void) {
  while (spares.count)
    destroy(event_list_create(true));
}

void *event_list_add_detail(struct event_list *list, size_t size, size_t *at) {
  struct numbers *words = &list->details;
  *at = words->count;
  words->count += (size + sizeof *words->items - 1) / sizeof *words->items;
  if (words->count > words->capacity)
    words->items = array_reserve(words->items, &words->capacity, words->count, sizeof(uint64_t));
  return &words->items[*at];
}

int event_compare_at_instant(const struct event *a, const struct event *b) {
  if (a->kind == EVENT_COMMAND)
    return a->source != b->source ? COMPARE(a->source->number, b->source->number)
                                  : COMPARE(a->execution.id, b->execution.id);
  if (a->end != b->end) /* the longer one encloses the shorter */
    return COMPARE(b->end, a->end);
  if (a->kind != b->kind)
    return COMPARE(a->kind, b->kind);
  return a->source != b->source ? COMPARE(a->source->number, b->source->number)
                                : COMPARE(a->thread, b->thread);
}

ALWAYS_INLINE bool precedes(const struct event *events, struct event_key a, struct event_key b) {
  if (!UNLIKELY(a.time == b.time))
    return a.time < b.time;
  if (a.stage != b.stage)
    return a.stage < b.stage;
  return event_compare_at_instant(&events[a.index], &events[b.index]) < 0;
}

static size_t end_of_run(const struct event *events, const struct event_key *keys, size_t at,
                         size_t count) {
  while (++at < count && !precedes(events, keys[at], keys[at - 1]))
    continue;
  return at;
}

/* Merges keys[from..middle) with keys[middle..to) into the same places of `merged`. */
static void merge_runs(const struct event *events, const struct event_key *keys, size_t from,
                       size_t middle, size_t to, struct event_key *merged) {
  size_t left = from;
  size_t right = middle;
  merged += from;
  while (left < middle && right < to)
    *merged++ = precedes(events, keys[right], keys[left]) ? keys[right++] : keys[left++];
  memcpy(merged, &keys[left], (middle - left) * sizeof *keys);
  memcpy(merged + (middle - left), &keys[right], (to - right) * sizeof *keys);
}

/* A stable merge sort of the runs that are in order already, of which there are mostly three: the
 * host's events, the commands and the launches. `keys` has room for twice `count`. */
static void sort_keys(const struct event *events, struct event_key *keys, size_t count) {
  struct numbers ends = {0};
  for (size_t at = 0; at < count;)
    APPEND(ends, at = end_of_run(events, keys, at, count));
  struct event_key *unmerged = keys;
  struct event_key *merged = keys + count;
  while (ends.count > 1) {
    size_t from = 0;
    for (size_t run = 0; run < ends.count; run += 2) {
      size_t to = ends.items[MIN(run + 1, ends.count - 1)];
      merge_runs(events, unmerged, from, ends.items[run], to, merged);
      from = ends.items[run / 2] = to;
    }
    ends.count = (ends.count + 1) / 2;
    struct event_key *used_up = unmerged;
    unmerged = merged;
    merged = used_up;
  }
  if (unmerged != keys)
    memcpy(keys, unmerged, count * sizeof *keys);
  free(ends.items);
}

void event_list_sort(struct event_list *list) {
  size_t count = list->order.count = list->events.count + list->completed_count;
  if (!count)
    return;
  struct event_key *keys = list->order.items =
      array_reserve(list->order.items, &list->order.capacity, 2 * count, sizeof *keys);
  struct event_key *host = keys;
  struct event_key *commands = keys + list->events.count - list->command_count;
  struct event_key *launches = keys + list->events.count;
  for (uint32_t index = 0; index < list->events.count; index++) {
    struct event *event = &list->events.items[index];
    bool finished = event->outcome != OUTCOME_UNFINISHED;
    event->detail = event->detail_size ? &list->details.items[event->detail_at] : NULL;
    if (event->kind != EVENT_COMMAND) {
      *host++ =
          (struct event_key){event->start, finished ? STAGE_HOST : STAGE_UNFINISHED_RANGE, index};
      continue;
    }
    *commands++ = (struct event_key){event->start, STAGE_DEVICE, index};
    if (finished)
      *launches++ = (struct event_key){event->execution.enqueued, STAGE_LAUNCH, index};
  }
  sort_keys(list->events.items, keys, count);
}
