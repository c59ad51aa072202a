#include "recorder/lock.h"

#include "base/os/clocks.h"
#include "format/errors.h"
#include "recorder/file/result_file.h"
#include "recorder/file/storage_locks.h"

enum { SLICES_PER_SECOND = 10, PATIENCE_WITH_STORAGE_S = 10 };

void guest_lock_wake_waiter(struct guest_lock *lock) {
  STORE_RELAXED(lock->has_waiters, false);
  FETCH_ADD(lock->handovers, 1);
  os_wake_one(&lock->has_waiters);
}

/* Takes and returns the number of whole slices that have passed with no sign of progress. */
static unsigned sleep_on(struct guest_lock *lock, unsigned slices) {
  uint32_t handovers = LOAD_RELAXED(lock->handovers);
  bool was_woken =
      os_sleep_on(&lock->has_waiters, true, os_steady_ns() + NS_PER_SECOND / SLICES_PER_SECOND);
  return LOAD_RELAXED(lock->handovers) != handovers ? 0 : slices + !was_woken;
}

static bool has_waited_enough(unsigned slices, unsigned patience_s) {
  /* The holder may be waiting for storage, which can be slow though nothing is wrong. */
  if (storage_locks_are_in_use())
    patience_s = MAX(patience_s, PATIENCE_WITH_STORAGE_S);
  return slices >= patience_s * SLICES_PER_SECOND;
}

/* Counts slices and not time, so that a process which was stopped does not give up. */
bool guest_lock_within(struct guest_lock *lock, unsigned patience_s) {
  for (unsigned slices = 0;; slices = sleep_on(lock, slices)) {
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
