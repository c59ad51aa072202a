/* The locks that are held round system calls on the result file, where a signal most often strikes.
 *
 * What they guard must be consistent at every moment, as the file is in order to survive a kill. So
 * a thread that has left one by longjmp takes it over when it next needs it. */
#pragma once

#include "recorder/lock.h"

/* In the order in which they are taken, and during a guest's visit only. */
enum storage_lock {
  LOCK_METADATA, /* the file's creation, and the writers that threads share */
  LOCK_SAVING,   /* catching up, whose end a second thread must wait for */
  LOCK_WRITERS,  /* the lists of writers, and each writer's change of chunk */
  LOCK_FILE,     /* the file's growth, the ring, and plain writes */
  STORAGE_LOCK_COUNT
};

/* Sets errno on failure. */
__attribute__((warn_unused_result)) bool storage_lock(enum storage_lock id);
void storage_unlock(enum storage_lock id);

bool storage_locks_are_in_use(void);
/* For the end of the process, when no signal handler is going to return. */
void storage_locks_expect_no_return(void);
/* Frees them all in a forked child. */
void storage_locks_forget(void);
