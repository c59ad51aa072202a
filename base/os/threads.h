/* Threads and what they wait on. A zeroed mutex or condition is ready, and needs no clean-up. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct os_thread;
struct os_mutex;
struct os_condition;
struct os_once;
struct os_thread_key;

/* The cores that this process may run on. At least 1. */
unsigned os_core_count(void);

/* `thread` must stay in place until it is joined. */
bool os_thread_start(struct os_thread *thread, void (*run)(void *), void *argument);
void os_thread_join(struct os_thread *thread);
/* For a collector: one that is never joined, and gets none of the program's signals. */
bool os_thread_start_background(struct os_thread *thread, const char *name, void (*run)(void *));

/* A signal may cut it short. The thread cannot be cancelled there. */
void os_sleep(uint64_t ns);

/* Tells the calling thread from all others that live. Never 0, and as cheap as a load. */
static inline uintptr_t os_thread_self(void);
/* The id and the name that other tools show for it. */
uint32_t os_thread_id(void);
enum { THREAD_NAME_SIZE = 64 };
void os_thread_name(char name[THREAD_NAME_SIZE]);

/* Calls `function` the first time. Other threads wait for it. Start with a zeroed `once`. */
static inline void os_call_once(struct os_once *once, void (*function)(void));

/* A thread that ends with a value under the key has `on_end` called with it. Returns 0 or an errno
 * value. */
static inline int os_thread_key_create(struct os_thread_key *key, void (*on_end)(void *));
static inline void os_thread_key_set(struct os_thread_key *key, void *value);
static inline void *os_thread_key_get(const struct os_thread_key *key);

/* Sleeps while `*word` is `value`, until it is woken. Returns false at the deadline, which is a
 * time of os_steady_ns. Both keep errno. */
bool os_sleep_on(uint32_t *word, uint32_t value, uint64_t deadline_ns);
void os_wake_one(uint32_t *word);

static inline void os_mutex_lock(struct os_mutex *mutex);
static inline void os_mutex_unlock(struct os_mutex *mutex);

/* May return with no reason, so call it in a loop. */
static inline void os_condition_wait(struct os_condition *condition, struct os_mutex *mutex);
static inline void os_condition_wake_one(struct os_condition *condition);
static inline void os_condition_wake_all(struct os_condition *condition);

#include "native_threads.h"
