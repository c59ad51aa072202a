#include "recorder/ranges.h"

#include "base/map.h"
#include "recorder/call.h"
#include "recorder/capture.h"
#include "recorder/lock.h"

#include <stdlib.h>

enum { MOST_SPARES = 32, IDS_AT_ONCE = 1024 };

struct open_range {
  struct open_range *outer; /* or the next spare */
  const void *domain;
  uint64_t id;
  uint64_t start; /* 0 if recording was off */
  uint32_t thread;
  uint32_t name_length;
  int depth;
  bool captured;
  char name[]; /* with room for SHORT_TEXT at least, so that any spare can take a short name */
};

struct thread_ranges {
  struct open_range *innermost;
  bool is_busy; /* with the rest, which a signal handler must then leave alone */
  struct open_range *spares;
  size_t spare_count;
  uint64_t last_id; /* a multiple of IDS_AT_ONCE when its block is used up */
};

static struct guest_lock lock;
static struct map started;
static uint64_t ids_given_out;
/* Not _Thread_local: a collector may take only 32 bytes of that storage. */
static struct os_thread_key own_ranges;
HOLD_ACROSS_FORKS(lock);

static void free_list(struct open_range *first) {
  for (struct open_range *range; (range = first); free(range))
    first = range->outer;
}

static void forget_thread(void *context) {
  struct thread_ranges *thread = context;
  free_list(thread->innermost);
  free_list(thread->spares);
  free(thread);
}

__attribute__((constructor)) static void make_key(void) {
  os_thread_key_create(&own_ranges, forget_thread);
}

/* NULL if memory runs out. */
ALWAYS_INLINE struct thread_ranges *this_thread(void) {
  struct thread_ranges *thread = os_thread_key_get(&own_ranges);
  /* Unlike calloc, malloc mostly takes no lock that a signal handler could leave held. */
  if (UNLIKELY(!thread) && (thread = malloc(sizeof *thread))) {
    *thread = (struct thread_ranges){0};
    os_thread_key_set(&own_ranges, thread);
  }
  return thread;
}

static void set_busy(struct thread_ranges *thread, bool is_busy) {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  thread->is_busy = is_busy;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

/* Threads take their ids in blocks, so that they seldom touch the shared count. */
ALWAYS_INLINE uint64_t next_id(struct thread_ranges *thread) {
  if (UNLIKELY(thread->is_busy))
    return FETCH_ADD(ids_given_out, IDS_AT_ONCE) + 1;
  set_busy(thread, true);
  if (UNLIKELY(thread->last_id % IDS_AT_ONCE == 0))
    thread->last_id = FETCH_ADD(ids_given_out, IDS_AT_ONCE);
  uint64_t id = ++thread->last_id;
  set_busy(thread, false);
  return id;
}

/* It is cleared, since the bytes after a short name reach the file too. */
NEVER_INLINE struct open_range *allocate(size_t name_length) {
  struct open_range *range = malloc(sizeof *range + MAX(name_length, SHORT_TEXT) + 1);
  if (range)
    memset(range->name, 0, SHORT_TEXT);
  return range;
}

ALWAYS_INLINE struct open_range *obtain(struct thread_ranges *thread, size_t name_length) {
  struct open_range *spare = NULL;
  if (name_length <= SHORT_TEXT && !thread->is_busy) {
    set_busy(thread, true);
    if ((spare = thread->spares)) {
      thread->spares = spare->outer;
      thread->spare_count--;
    }
    set_busy(thread, false);
  }
  return spare ? spare : allocate(name_length);
}

ALWAYS_INLINE void release(struct thread_ranges *thread, struct open_range *range) {
  if (!thread || thread->is_busy || thread->spare_count >= MOST_SPARES ||
      range->name_length > SHORT_TEXT) {
    free(range);
    return;
  }
  set_busy(thread, true);
  range->outer = thread->spares;
  thread->spares = range;
  thread->spare_count++;
  set_busy(thread, false);
}

static struct field name_of(const struct open_range *range) {
  return (struct field){.text = range->name, .number = range->name_length};
}

ALWAYS_INLINE void write_range(struct chunk_writer *writer, const struct open_range *range,
                               uint32_t type, struct span span, const struct field *fields,
                               size_t count) {
  bool is_recent = span.start >= writer->recent_since;
  if (is_recent && range->name_length <= SHORT_TEXT &&
      writer_write_if_room(writer, type, span, fields, count))
    return;
  /* Only this copy has to be in memory. */
  struct field copy[RANGE_FIELDS];
#pragma GCC unroll 7
  for (size_t at = 0; at < count; at++)
    copy[at] = fields[at];
  if (is_recent)
    writer_write_fields(writer, type, span, copy, count);
  else
    recorder_write_long(type, span, copy, count);
}

/* NULL if memory runs out. */
ALWAYS_INLINE struct open_range *begin_range(struct thread_ranges *thread, const char *name,
                                             enum gtap_range_kind kind) {
  struct field text = text_field(name ? name : "");
  struct open_range *range = thread ? obtain(thread, text.number) : NULL;
  if (!range) {
    recorder_count_dropped(clock_ticks());
    return NULL;
  }
  *(char *)mempcpy(range->name, text.text, text.number) = '\0';
  range->name_length = (uint32_t)text.number;
  range->captured = capture_enter(range->name);
  struct chunk_writer *writer = writer_if_recording(&range->start);
  if (!writer) {
    range->start = 0;
    return range;
  }
  range->id = next_id(thread);
  range->thread = writer->thread;
  const struct field fields[RANGE_BEGIN_FIELDS] = {[RANGE_BEGIN_ID] = number_field(range->id),
                                                   [RANGE_BEGIN_NAME] = name_of(range),
                                                   [RANGE_BEGIN_KIND] = number_field(kind)};
  write_range(writer, range, GTAP_RANGE_BEGIN, (struct span){.start = range->start}, fields,
              COUNT_OF(fields));
  return range;
}

ALWAYS_INLINE void end_range(struct thread_ranges *thread, struct open_range *range,
                             enum gtap_range_kind kind) {
  struct chunk_writer *writer = range->start ? recorder_writer() : NULL;
  if (writer) {
    uint64_t now = clock_ticks();
    struct span span = {range->start, MAX(now, range->start) - range->start};
    const struct field fields[RANGE_FIELDS] = {[RANGE_NAME] = name_of(range),
                                               [RANGE_KIND] = number_field(kind),
                                               [RANGE_THREAD] = number_field(range->thread),
                                               [RANGE_ID] = number_field(range->id)};
    write_range(writer, range, GTAP_RANGE, span, fields, COUNT_OF(fields));
  }
  if (range->captured)
    capture_leave();
  release(thread, range);
}

void range_mark(const char *name) {
  uint64_t now = 0;
  struct chunk_writer *writer = writer_if_recording(&now);
  if (!writer)
    return;
  const struct field fields[RANGE_FIELDS] = {[RANGE_NAME] = text_field(name ? name : ""),
                                             [RANGE_KIND] = number_field(GTAP_RANGE_MARK),
                                             [RANGE_THREAD] = number_field(writer->thread)};
  writer_write_fields(writer, GTAP_RANGE, (struct span){.start = now}, fields, COUNT_OF(fields));
}

static struct open_range **innermost_of(struct thread_ranges *thread, const void *domain) {
  struct open_range **link = &thread->innermost;
  while (*link && (*link)->domain != domain)
    link = &(*link)->outer;
  return link;
}

int range_push(const void *domain, const char *name) {
  struct thread_ranges *thread = this_thread();
  struct open_range *range = begin_range(thread, name, GTAP_RANGE_NESTED);
  if (!range)
    return -1;
  const struct open_range *parent = *innermost_of(thread, domain);
  range->depth = parent ? parent->depth + 1 : 0;
  range->domain = domain;
  range->outer = thread->innermost;
  STORE_RELEASE(thread->innermost, range);
  return range->depth;
}

int range_pop(const void *domain) {
  struct thread_ranges *thread = os_thread_key_get(&own_ranges);
  struct open_range **link = thread ? innermost_of(thread, domain) : NULL;
  struct open_range *range = link ? *link : NULL;
  if (!range)
    return -1;
  int depth = range->depth;
  *link = range->outer;
  end_range(thread, range, GTAP_RANGE_NESTED);
  return depth;
}

/* Ids may start at 0, and keys may not. */
void range_start(uint64_t id, const char *name) {
  struct open_range *range = begin_range(this_thread(), name, GTAP_RANGE_FREE);
  if (!guest_lock(&lock)) {
    recorder_count_dropped(range && range->start ? range->start : clock_ticks());
    free(range);
    return;
  }
  free(map_take(&started, id + 1));
  if (range && !map_put(&started, id + 1, range))
    free(range);
  guest_unlock(&lock);
}

void range_stop(uint64_t id) {
  if (!guest_lock(&lock))
    return;
  struct open_range *range = map_take(&started, id + 1);
  guest_unlock(&lock);
  if (range)
    end_range(os_thread_key_get(&own_ranges), range, GTAP_RANGE_FREE);
}
