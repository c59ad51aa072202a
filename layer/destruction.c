#include "layer/destruction.h"

#include "layer/host_ranges.h"
#include "recorder/guest.h"

#include <errno.h>
#include <stdlib.h>

struct destroyed {
  struct destroyed *next;
  struct object_storage storage;
  uint64_t ticks;
  uint32_t forks;
};

struct destroyed *destroyed_lately;
/* A forked child counts from zero, and must not take off what its parent counted. */
static uint32_t forks;
static bool is_stopped;

static void count_fork(void) {
  forks++;
}
AFTER_FORK(count_fork);

void object_storage_changed(const struct call *call, bool freed, struct object_storage storage) {
  uint64_t size = storage.allocation.bytes;
  if (storage.host)
    storage.allocation.bytes =
        freed ? host_range_uncover(storage.host, size) : host_range_cover(storage.host, size);
  allocation_changed(call, freed, &storage.allocation);
}

static struct destroyed *take_oldest_first(void) {
  struct destroyed *oldest = NULL;
  for (struct destroyed *next, *at = EXCHANGE(destroyed_lately, NULL); at; at = next) {
    next = at->next;
    at->next = oldest;
    oldest = at;
  }
  return oldest;
}

void destruction_record_all(const struct call *call) {
  for (struct destroyed *next, *at = take_oldest_first(); at; at = next) {
    next = at->next;
    struct call moment = {.writer = call->writer, .span.start = MIN(at->ticks, call->span.start)};
    if (at->forks == forks)
      object_storage_changed(&moment, true, at->storage);
    free(at);
  }
}

static void record_at_exit(void) {
  struct call call = {0};
  if (LOAD_RELAXED(destroyed_lately))
    KEEPING_ERRNO(call.writer = writer_if_recording(&call.span.start); destruction_record(&call));
}

void destruction_stop_awaiting(void) {
  STORE_RELAXED(is_stopped, true);
}

static struct destroyed *prepare(struct object_storage storage) {
  static bool is_registered;
  if (LOAD_RELAXED(is_stopped))
    return NULL;
  if (!LOAD_RELAXED(is_registered) && !EXCHANGE(is_registered, true))
    atexit(record_at_exit);
  struct destroyed *destroyed = malloc(sizeof *destroyed);
  if (destroyed)
    *destroyed = (struct destroyed){.storage = storage, .forks = forks};
  return destroyed;
}

static void announce(struct destroyed *destroyed) {
  destroyed->ticks = clock_ticks();
  PUSH_ATOMICALLY(destroyed_lately, destroyed, next);
}

static void see_object_go(cl_mem memory, void *destroyed) {
  (void)memory;
  announce(destroyed);
}

static void see_event_end(cl_event event, cl_int status, void *destroyed) {
  (void)event;
  if (status == CL_COMPLETE)
    announce(destroyed);
  else
    free(destroyed);
}

static bool kept_if(bool is_taken, struct destroyed *destroyed) {
  if (!is_taken)
    free(destroyed);
  return is_taken;
}

bool destruction_await_object(cl_mem memory, struct object_storage storage) {
  struct destroyed *destroyed =
      DRIVER_HAS(memory, clSetMemObjectDestructorCallback) ? prepare(storage) : NULL;
  return destroyed && kept_if(driver.clSetMemObjectDestructorCallback(memory, see_object_go,
                                                                      destroyed) == CL_SUCCESS,
                              destroyed);
}

bool destruction_await_event(cl_event event, struct allocation allocation) {
  struct destroyed *destroyed = DRIVER_HAS(event, clSetEventCallback)
                                    ? prepare((struct object_storage){.allocation = allocation})
                                    : NULL;
  return destroyed && kept_if(driver.clSetEventCallback(event, CL_COMPLETE, see_event_end,
                                                        destroyed) == CL_SUCCESS,
                              destroyed);
}
