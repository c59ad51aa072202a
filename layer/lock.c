#include "layer/lock.h"

#include "recorder/guest.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
HOLD_ACROSS_FORKS(lock);

void layer_lock(void) {
  pthread_mutex_lock(&lock);
}

void layer_unlock(void) {
  pthread_mutex_unlock(&lock);
}

bool layer_lock_is_free_at_exit(void) {
  if (!guest_lock_at_exit(&lock))
    return false;
  layer_unlock();
  return true;
}
