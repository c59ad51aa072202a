#include "cupti_bridge/launches.h"

#include "recorder/guest.h"

/* A ring, because nothing says when the last record of a graph's launch has come. */
enum { REMEMBERED_CALLS = 1 << 16 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct launch ring[REMEMBERED_CALLS];
HOLD_ACROSS_FORKS(lock);

void launch_remember(const struct launch *launch) {
  pthread_mutex_lock(&lock);
  ring[launch->correlation % REMEMBERED_CALLS] = *launch;
  pthread_mutex_unlock(&lock);
}

bool launch_recall(uint32_t correlation, struct launch *launch) {
  struct launch *slot = &ring[correlation % REMEMBERED_CALLS];
  pthread_mutex_lock(&lock);
  *launch = *slot;
  bool known = slot->function && slot->correlation == correlation;
  if (known)
    slot->command = 0;
  pthread_mutex_unlock(&lock);
  return known;
}
