/* A lock for code that runs on the program's threads.
 *
 * A signal handler can leave it held for good, by exit or longjmp, with what it guards half
 * changed. So taking it can fail, and the caller then does without: it loses a measurement. */
#pragma once

#include "recorder/guest.h"

#include <stdint.h>

/* A zeroed one is free. It is no mutex of the system's, since that notes its owner a moment after
 * it is taken, and a handler in between would wait for its own thread. */
struct guest_lock {
  uintptr_t holder;
  uint32_t has_waiters;
  uint32_t handovers; /* so that those at the back of a long line see it move */
  bool is_stuck;
  bool is_held_for_fork;
};

enum { USUAL_PATIENCE_S = 2 };

static inline bool guest_lock_try(struct guest_lock *lock) {
  return COMPARE_EXCHANGE(lock->holder, &(uintptr_t){0}, os_thread_self());
}

__attribute__((warn_unused_result)) bool guest_lock_within(struct guest_lock *lock,
                                                           unsigned patience_s);

__attribute__((warn_unused_result)) static inline bool guest_lock(struct guest_lock *lock) {
  return guest_lock_try(lock) || guest_lock_within(lock, USUAL_PATIENCE_S);
}

void guest_lock_wake_waiter(struct guest_lock *lock);

static inline void guest_unlock(struct guest_lock *lock) {
  STORE_RELAXED(lock->is_stuck, false);
  __atomic_store_n(&lock->holder, 0, __ATOMIC_SEQ_CST);
  if (UNLIKELY(__atomic_load_n(&lock->has_waiters, __ATOMIC_SEQ_CST)))
    guest_lock_wake_waiter(lock);
}

/* So that a child gets what `lock` guards in a consistent state. */
#define HOLD_ACROSS_FORKS(lock)                                                                    \
  static void take_##lock(void) {                                                                  \
    (lock).is_held_for_fork = guest_lock(&(lock));                                                 \
  }                                                                                                \
  static void give_##lock(void) {                                                                  \
    if ((lock).is_held_for_fork)                                                                   \
      guest_unlock(&(lock));                                                                       \
  }                                                                                                \
  __attribute__((constructor)) static void register_##lock(void) {                                 \
    os_on_fork(take_##lock, give_##lock, give_##lock);                                             \
  }                                                                                                \
  struct needs_a_semicolon

/* AFTER_FORK, for a function that needs what `lock` guards to be consistent. */
#define AFTER_FORK_UNDER(lock, function)                                                           \
  static void guarded_##function(void) {                                                           \
    if ((lock).is_held_for_fork)                                                                   \
      function();                                                                                  \
  }                                                                                                \
  AFTER_FORK(guarded_##function)
