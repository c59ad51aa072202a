#include "recorder/ranges.h"

#include "base/map.h"
#include "recorder/call.h"
#include "recorder/capture.h"
#include "recorder/lock.h"

#include <stdlib.h>

struct open_range {
  struct open_range *outer;
  uint64_t start; /* 0 if recording was off */
  uint32_t thread;
  const void *domain;
  int depth;
  bool captured;
  char name[];
};

static struct guest_lock lock;
static struct map started;
static pthread_key_t innermost;
HOLD_ACROSS_FORKS(lock);

static void drop_stack(void *top) {
  for (struct open_range *range; (range = top); free(range))
    top = range->outer;
}

__attribute__((constructor)) static void make_key(void) {
  pthread_key_create(&innermost, drop_stack);
}

static struct open_range *open_range(const char *name, enum gtap_range_kind kind) {
  size_t length = name ? strnlen(name, CODEC_MAX_TEXT) : 0;
  /* Unlike calloc, this mostly takes no lock that a signal handler could leave held. */
  struct open_range *range = malloc(sizeof *range + length + 1);
  struct chunk_writer *writer = recorder_writer();
  if (!range) {
    recorder_count_dropped();
    return NULL;
  }
  *range = (struct open_range){0};
  *(char *)mempcpy(range->name, name ? name : "", length) = '\0';
  range->captured = kind != GTAP_RANGE_MARK && capture_enter(range->name);
  uint64_t now = clock_ticks();
  if (writer && writer_if_recording(now)) {
    range->start = now;
    range->thread = writer->thread;
  }
  return range;
}

static void end_range(struct open_range *range, enum gtap_range_kind kind) {
  struct chunk_writer *writer = range && range->start ? recorder_writer() : NULL;
  if (writer) {
    uint64_t now = kind == GTAP_RANGE_MARK ? range->start : clock_ticks();
    struct field fields[RANGE_FIELDS] = {[RANGE_NAME] = text_field(range->name),
                                         [RANGE_KIND] = number_field(kind),
                                         [RANGE_THREAD] = number_field(range->thread)};
    writer_write_fields(writer, GTAP_RANGE,
                        (struct span){range->start, MAX(now, range->start) - range->start}, fields,
                        COUNT_OF(fields));
  }
  if (range && range->captured)
    capture_leave();
  free(range);
}

void range_mark(const char *name) {
  end_range(open_range(name, GTAP_RANGE_MARK), GTAP_RANGE_MARK);
}

static struct open_range **innermost_of(struct open_range **link, const void *domain) {
  while (*link && (*link)->domain != domain)
    link = &(*link)->outer;
  return link;
}

int range_push(const void *domain, const char *name) {
  struct open_range *range = open_range(name, GTAP_RANGE_NESTED);
  if (!range)
    return -1;
  range->outer = pthread_getspecific(innermost);
  range->domain = domain;
  const struct open_range *parent = *innermost_of(&range->outer, domain);
  range->depth = parent ? parent->depth + 1 : 0;
  pthread_setspecific(innermost, range);
  return range->depth;
}

int range_pop(const void *domain) {
  struct open_range *top = pthread_getspecific(innermost);
  struct open_range **link = innermost_of(&top, domain);
  struct open_range *range = *link;
  if (!range)
    return -1;
  int depth = range->depth;
  *link = range->outer;
  pthread_setspecific(innermost, top);
  end_range(range, GTAP_RANGE_NESTED);
  return depth;
}

/* Ids may start at 0, and keys may not. */
void range_start(uint64_t id, const char *name) {
  struct open_range *range = open_range(name, GTAP_RANGE_FREE);
  if (!guest_lock(&lock)) {
    free(range);
    recorder_count_dropped();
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
  end_range(range, GTAP_RANGE_FREE);
}
