#include "recorder/file/storage_locks.h"

#include "format/errors.h"

/* A handler runs at least this far below the code that it interrupts. */
enum { LEAST_SIGNAL_FRAME = 1024 };

static struct guest_lock locks[STORAGE_LOCK_COUNT];
/* Where on its stack the main thread last took each. */
static uintptr_t frames[STORAGE_LOCK_COUNT];
static bool is_ending;

/* Whether the frame that took the lock is gone, and is not one that a handler will return to. */
static bool was_left(enum storage_lock id, uintptr_t frame) {
  return LOAD_RELAXED(is_ending) ||
         (os_is_on_own_stack() && frame + LEAST_SIGNAL_FRAME > frames[id]);
}

bool storage_lock(enum storage_lock id) {
  uintptr_t frame = (uintptr_t)__builtin_frame_address(0);
  if (guest_may_be_interrupted()) {
    if (LOAD_RELAXED(locks[id].holder) != os_thread_self()) {
      frames[id] = frame;
    } else if (was_left(id, frame)) {
      frames[id] = frame;
      return true;
    }
  }
  if (guest_lock(&locks[id]))
    return true;
  errno = ERROR_INTERRUPTED;
  return false;
}

void storage_unlock(enum storage_lock id) {
  guest_unlock(&locks[id]);
}

bool storage_locks_are_in_use(void) {
  for (size_t id = 0; id < STORAGE_LOCK_COUNT; id++)
    if (LOAD_RELAXED(locks[id].holder))
      return true;
  return false;
}

void storage_locks_expect_no_return(void) {
  STORE_RELAXED(is_ending, true);
}

void storage_locks_forget(void) {
  memset(locks, 0, sizeof locks);
  is_ending = false;
}
