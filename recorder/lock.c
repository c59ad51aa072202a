#include "recorder/lock.h"

#include "base/os/clocks.h"
#include "format/errors.h"
#include "recorder/file/result_file.h"
#include "recorder/file/storage_locks.h"

enum { SLICES_PER_SECOND = 10, PATIENCE_WITH_STORAGE_S = 10 };

void guest_lock_wake_waiter(struct guest_lock *lock) {
  STORE_RELAXED(lock->has_waiters, false);
  os_wake_one(&lock->has_waiters);
}

/* Returns whether a whole slice passed with no sign of progress. */
static bool sleep_on(struct guest_lock *lock) {
  return !os_sleep_on(&lock->has_waiters, true, os_steady_ns() + NS_PER_SECOND / SLICES_PER_SECOND);
}

static bool has_waited_enough(unsigned slices, unsigned patience_s) {
  /* The holder may be waiting for storage, which can be slow though nothing is wrong. */
  if (storage_locks_are_in_use())
    patience_s = MAX(patience_s, PATIENCE_WITH_STORAGE_S);
  return slices >= patience_s * SLICES_PER_SECOND;
}

/* Counts slices and not time, so that a process which was stopped does not give up. */
bool guest_lock_within(struct guest_lock *lock, unsigned patience_s) {
  for (unsigned slices = 0;; slices += sleep_on(lock)) {
    /* Also for the other waiters, since only one is woken at a time. */
    __atomic_store_n(&lock->has_waiters, true, __ATOMIC_SEQ_CST);
    if (guest_lock_try(lock))
      return true;
    if (LOAD_RELAXED(lock->is_stuck) || has_waited_enough(slices, patience_s) ||
        LOAD_RELAXED(lock->holder) == os_thread_self())
      break;
  }
  STORE_RELAXED(lock->is_stuck, true);
  if (result_header && !LOAD_RELAXED(result_header->storage_error))
    STORE_RELAXED(result_header->storage_error, ERROR_INTERRUPTED);
  return false;
}
