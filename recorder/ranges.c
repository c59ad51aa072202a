#include "recorder/ranges.h"

#include "base/map.h"
#include "recorder/call.h"
#include "recorder/guest.h"

#include <stdlib.h>

struct open_range {
  struct open_range *outer;
  uint64_t start; /* 0 if recording was off */
  uint32_t thread;
  char name[];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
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

static struct open_range *open_range(const char *name) {
  size_t length = name ? strnlen(name, CODEC_MAX_TEXT) : 0;
  struct open_range *range = calloc(1, sizeof *range + length + 1);
  struct lane *lane = recorder_lane();
  uint64_t now = clock_ticks();
  if (!range) {
    recorder_count_dropped();
    return NULL;
  }
  memcpy(range->name, name ? name : "", length);
  if (lane && !LOAD_RELAXED(lane->header->paused) && selection_covers(now)) {
    range->start = now;
    range->thread = lane->thread;
  }
  return range;
}

static void close_range(struct open_range *range, enum gtap_range_kind kind) {
  struct lane *lane = range && range->start ? recorder_lane() : NULL;
  if (lane) {
    uint64_t now = kind == GTAP_RANGE_MARK ? range->start : clock_ticks();
    struct field fields[RANGE_FIELDS] = {[RANGE_NAME] = text_field(range->name),
                                         [RANGE_KIND] = number_field(kind),
                                         [RANGE_THREAD] = number_field(range->thread)};
    lane_write_fields(lane, GTAP_RANGE,
                      (struct span){range->start, MAX(now, range->start) - range->start}, fields,
                      COUNT_OF(fields));
  }
  free(range);
}

void range_mark(const char *name) {
  close_range(open_range(name), GTAP_RANGE_MARK);
}

void range_push(const char *name) {
  struct open_range *range = open_range(name);
  if (range) {
    range->outer = pthread_getspecific(innermost);
    pthread_setspecific(innermost, range);
  }
}

void range_pop(void) {
  struct open_range *range = pthread_getspecific(innermost);
  if (range)
    pthread_setspecific(innermost, range->outer);
  close_range(range, GTAP_RANGE_NESTED);
}

/* Ids may start at 0, and keys may not. */
void range_start(uint64_t id, const char *name) {
  struct open_range *range = open_range(name);
  pthread_mutex_lock(&lock);
  free(map_take(&started, id + 1));
  if (range && !map_put(&started, id + 1, range))
    free(range);
  pthread_mutex_unlock(&lock);
}

void range_stop(uint64_t id) {
  pthread_mutex_lock(&lock);
  struct open_range *range = map_take(&started, id + 1);
  pthread_mutex_unlock(&lock);
  close_range(range, GTAP_RANGE_FREE);
}
