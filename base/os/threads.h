/* Threads and what they wait on. A zeroed mutex or condition is ready, and needs no clean-up. */
#pragma once

#include <stdbool.h>

struct os_thread;
struct os_mutex;
struct os_condition;

/* The cores that this process may run on. At least 1. */
unsigned os_core_count(void);

/* `thread` must stay in place until it is joined. */
bool os_thread_start(struct os_thread *thread, void (*run)(void *), void *argument);
void os_thread_join(struct os_thread *thread);

static inline void os_mutex_lock(struct os_mutex *mutex);
static inline void os_mutex_unlock(struct os_mutex *mutex);

/* May return with no reason, so call it in a loop. */
static inline void os_condition_wait(struct os_condition *condition, struct os_mutex *mutex);
static inline void os_condition_wake_one(struct os_condition *condition);
static inline void os_condition_wake_all(struct os_condition *condition);

#include "threads_inline.h"
