#include "recorder/leftovers.h"

#include "recorder/clock.h"
#include "recorder/lock.h"
#include "recorder/pause_records.h"
#include "recorder/recorder.h"

enum { MOST_QUEUES = 256 };

struct leftover_queue {
  uint64_t id; /* unknown for the last, which stands for all that had no room, and never ends */
  uint64_t handle;
  bool is_written;
};

unsigned leftover_queue_count;
static struct leftover_queue queues[MOST_QUEUES];
static struct guest_lock lock;

static void forget_leftovers(void) {
  lock = (struct guest_lock){0};
  leftover_queue_count = 0;
}
AFTER_FORK(forget_leftovers);

static void write_state(uint64_t queue, enum gtap_leftover_state state, uint64_t ticks) {
  const uint64_t fields[LEFTOVER_FIELDS] = {[LEFTOVER_QUEUE] = queue, [LEFTOVER_STATE] = state};
  struct chunk_writer *writer = recorder_writer();
  if (writer)
    writer_write_numbers(writer, GTAP_LEFTOVER, (struct span){.start = ticks}, fields,
                         COUNT_OF(fields));
}

/* These two need the lock. */
static struct leftover_queue *find(uint64_t id) {
  for (size_t at = 0; at < leftover_queue_count; at++)
    if (queues[at].id == id)
      return &queues[at];
  return NULL;
}

static void take_out(struct leftover_queue *queue) {
  *queue = queues[leftover_queue_count - 1];
  STORE_RELAXED(leftover_queue_count, leftover_queue_count - 1);
}

void leftovers_add(uint64_t queue, uint64_t handle) {
  if (!guest_lock(&lock))
    return;
  struct leftover_queue *known = find(queue);
  if (!known && leftover_queue_count >= MOST_QUEUES - 1) {
    queue = GTAP_UNKNOWN;
    handle = 0;
    known = find(queue);
  }
  if (known) {
    known->handle = handle;
  } else {
    queues[leftover_queue_count] = (struct leftover_queue){queue, handle, false};
    STORE_RELAXED(leftover_queue_count, leftover_queue_count + 1);
  }
  guest_unlock(&lock);
}

void leftovers_add_marker(uint64_t queue, uint64_t handle) {
  if (!handle || !guest_lock(&lock))
    return;
  struct leftover_queue *known = find(queue);
  if (known)
    known->handle = handle;
  guest_unlock(&lock);
}

void leftovers_see_command(uint64_t queue, bool in_order, uint64_t enqueued) {
  if (!guest_lock(&lock))
    return;
  struct leftover_queue *own = in_order ? find(queue) : NULL;
  if (own) {
    write_state(queue, GTAP_LEFTOVER_AHEAD, enqueued);
    take_out(own);
  }
  for (size_t at = 0; at < leftover_queue_count; at++) {
    if (!queues[at].is_written)
      write_state(queues[at].id, GTAP_LEFTOVER_PRESENT, enqueued);
    queues[at].is_written = true;
  }
  guest_unlock(&lock);
}

/* These two need the lock. */
static struct leftover_queue *find_by_handle(uint64_t handle) {
  for (size_t at = 0; handle && at < leftover_queue_count; at++)
    if (queues[at].handle == handle)
      return &queues[at];
  return NULL;
}

static void finish(struct leftover_queue *queue) {
  if (!queue)
    return;
  if (queue->is_written)
    write_state(queue->id, GTAP_LEFTOVER_OVER, clock_ticks());
  take_out(queue);
}

bool leftovers_end_with(uint64_t handle) {
  if (!guest_lock(&lock))
    return false;
  bool found = find_by_handle(handle);
  guest_unlock(&lock);
  return found;
}

void leftovers_see_handle_finish(uint64_t handle) {
  if (!guest_lock(&lock))
    return;
  finish(find_by_handle(handle));
  guest_unlock(&lock);
}

void leftovers_see_queue_finish(uint64_t queue) {
  if (!guest_lock(&lock))
    return;
  finish(find(queue));
  guest_unlock(&lock);
}

void leftovers_end_unknown_queue(void) {
  write_state(GTAP_UNKNOWN, GTAP_LEFTOVER_OVER, clock_ticks());
}

void leftovers_see_times(uint64_t enqueued, uint64_t end) {
  const struct field fields[LEFTOVER_FIELDS] = {[LEFTOVER_STATE] =
                                                    number_field(GTAP_LEFTOVER_TIMED)};
  uint64_t resumed = pause_latest_end();
  if (enqueued <= resumed && resumed < end)
    recorder_write_long(GTAP_LEFTOVER, (struct span){enqueued, end - enqueued}, fields,
                        COUNT_OF(fields));
}

void leftovers_add_own_work(void) {
  write_state(GTAP_UNKNOWN, GTAP_LEFTOVER_OWN_WORK, clock_ticks());
}
