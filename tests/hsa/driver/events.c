/* Events, through which a device wakes the host. */
#include "tests/hsa/driver/driver.h"

#include <pthread.h>

enum { MOST_EVENTS = KFD_SIGNAL_EVENT_LIMIT, FEW_EVENTS = 40 };

static struct {
  bool in_use;
  uint32_t age;        /* how often it has been set */
} events[MOST_EVENTS]; /* 0 is no event */

/* The runtime's threads can wait for one event together, as in destroying one of two queues. So
 * each is woken by every setting that it has not seen. Newer runtimes pass ages of their own for
 * this, which are then not needed. */
static _Thread_local uint32_t ages_seen[MOST_EVENTS];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;

int create_event(struct kfd_ioctl_create_event_args *request) {
  uint32_t limit = fault("few-events") ? FEW_EVENTS : MOST_EVENTS;
  uint32_t id = 1;
  pthread_mutex_lock(&lock);
  while (id < limit && events[id].in_use)
    id++;
  if (id < limit)
    events[id].in_use = true;
  pthread_mutex_unlock(&lock);
  request->event_id = request->event_slot_index = request->event_trigger_data = id;
  request->event_page_offset = EVENT_PAGE_OFFSET;
  return id < limit ? 0 : ENOSPC;
}

int destroy_event(const struct kfd_ioctl_destroy_event_args *request) {
  if (request->event_id >= MOST_EVENTS)
    return EINVAL;
  pthread_mutex_lock(&lock);
  events[request->event_id].in_use = false;
  pthread_mutex_unlock(&lock);
  return 0;
}

int set_event(uint32_t id) {
  if (id >= MOST_EVENTS)
    return EINVAL;
  pthread_mutex_lock(&lock);
  events[id].age++;
  pthread_cond_broadcast(&changed);
  pthread_mutex_unlock(&lock);
  return 0;
}

static bool take_any(const struct kfd_event_data *list, uint32_t count) {
  bool any = false;
  for (uint32_t at = 0; at < count; at++) {
    uint32_t id = list[at].event_id % MOST_EVENTS;
    any |= events[id].age != ages_seen[id];
    ages_seen[id] = events[id].age;
  }
  return any;
}

/* The runtime never waits for all of several. */
int wait_for_events(struct kfd_ioctl_wait_events_args *request) {
  uint64_t deadline = os_wall_ns() + (uint64_t)request->timeout * NS_PER_MS;
  struct timespec until = {(time_t)(deadline / NS_PER_SECOND), (long)(deadline % NS_PER_SECOND)};
  bool woken = false;
  pthread_mutex_lock(&lock);
  while (!(woken = take_any(at_address(request->events_ptr), request->num_events)) &&
         pthread_cond_timedwait(&changed, &lock, &until) == 0)
    continue;
  pthread_mutex_unlock(&lock);
  request->wait_result = woken ? KFD_IOC_WAIT_RESULT_COMPLETE : KFD_IOC_WAIT_RESULT_TIMEOUT;
  return 0;
}
