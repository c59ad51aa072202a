/* Events, through which a device wakes the host. */
#include "tests/hsa/thunk/thunk.h"

#include <pthread.h>

enum { MOST_EVENTS = 4096, FEW_EVENTS = 40 };

static struct event {
  HsaEvent shared;
  uint64_t mailbox;
  bool in_use;
  uint32_t age;        /* how often it has been set */
} events[MOST_EVENTS]; /* 0 is no event */

/* The runtime's threads can wait for one event together, as in destroying one of two queues. So
 * each is woken by every setting that it has not seen, like the ages of newer kernel drivers. */
static _Thread_local uint32_t ages_seen[MOST_EVENTS];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;

HSAKMT_STATUS hsaKmtCreateEvent(HsaEventDescriptor *description, bool manual_reset, bool set,
                                HsaEvent **out) {
  HSAuint32 limit = fault("few-events") ? FEW_EVENTS : MOST_EVENTS;
  HSAuint32 id = 1;
  pthread_mutex_lock(&lock);
  while (id < limit && events[id].in_use)
    id++;
  if (id < limit) {
    HsaEvent shared = {
        id, {.EventType = description->EventType, .HWData2 = (uintptr_t)&events[id].mailbox}};
    events[id] = (struct event){.shared = shared, .in_use = true, .age = events[id].age + set};
    *out = &events[id].shared;
  }
  pthread_mutex_unlock(&lock);
  return id < limit ? HSAKMT_STATUS_SUCCESS : HSAKMT_STATUS_ERROR;
}

HSAKMT_STATUS hsaKmtDestroyEvent(HsaEvent *event) {
  pthread_mutex_lock(&lock);
  events[event ? event->EventId : 0].in_use = false;
  pthread_mutex_unlock(&lock);
  return HSAKMT_STATUS_SUCCESS;
}

void interrupt(uint32_t event_id) {
  pthread_mutex_lock(&lock);
  events[event_id].age++;
  for (size_t id = 1; !event_id && id < MOST_EVENTS; id++)
    events[id].age += EXCHANGE(events[id].mailbox, 0) != 0;
  pthread_cond_broadcast(&changed);
  pthread_mutex_unlock(&lock);
}

HSAKMT_STATUS hsaKmtSetEvent(HsaEvent *event) {
  interrupt(event->EventId);
  return HSAKMT_STATUS_SUCCESS;
}

static bool take_any(HsaEvent *list[], HSAuint32 count) {
  bool any = false;
  for (HSAuint32 at = 0; at < count; at++) {
    HSAuint32 id = list[at] ? list[at]->EventId : 0;
    if (id && events[id].age != ages_seen[id]) {
      any = true;
      ages_seen[id] = events[id].age;
    }
  }
  return any;
}

HSAKMT_STATUS hsaKmtWaitOnMultipleEvents(HsaEvent *list[], HSAuint32 count, bool all,
                                         HSAuint32 milliseconds) {
  uint64_t deadline = now_ns(CLOCK_REALTIME) + (uint64_t)milliseconds * NS_PER_MS;
  struct timespec until = {(time_t)(deadline / NS_PER_SECOND), (long)(deadline % NS_PER_SECOND)};
  bool woken = false;
  pthread_mutex_lock(&lock);
  while (!(woken = take_any(list, count)) && pthread_cond_timedwait(&changed, &lock, &until) == 0)
    continue;
  pthread_mutex_unlock(&lock);
  return woken ? HSAKMT_STATUS_SUCCESS : HSAKMT_STATUS_WAIT_TIMEOUT;
}

HSAKMT_STATUS hsaKmtWaitOnEvent(HsaEvent *event, HSAuint32 milliseconds) {
  return hsaKmtWaitOnMultipleEvents(&event, 1, true, milliseconds);
}

#ifdef THUNK_HAS_XCC
HSAKMT_STATUS hsaKmtWaitOnEvent_Ext(HsaEvent *event, HSAuint32 milliseconds, uint64_t *age) {
  return hsaKmtWaitOnEvent(event, milliseconds);
}

HSAKMT_STATUS hsaKmtWaitOnMultipleEvents_Ext(HsaEvent *list[], HSAuint32 count, bool all,
                                             HSAuint32 milliseconds, uint64_t *age) {
  return hsaKmtWaitOnMultipleEvents(list, count, all, milliseconds);
}
#endif
