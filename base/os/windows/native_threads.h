/* The types and inline functions of base/os/threads.h. They go without <windows.h>, whose names
 * clash with gputap's. */
#pragma once

#include <stdint.h>

struct os_thread {
  void *native;
  void (*run)(void *);
  void *argument;
  const char *name;
};

/* Each of Windows' own is one pointer, which starts as NULL. */
struct os_mutex {
  void *native;
};

struct os_condition {
  void *native;
};

struct os_once {
  void *native;
};

struct os_thread_key {
  uint32_t native;
};

void windows_call_once(struct os_once *once, void (*function)(void));
int windows_key_create(struct os_thread_key *key, void (*on_end)(void *));
void *windows_key_get(const struct os_thread_key *key);
void windows_key_set(struct os_thread_key *key, void *value);
void windows_lock(struct os_mutex *mutex);
void windows_unlock(struct os_mutex *mutex);
void windows_wait(struct os_condition *condition, struct os_mutex *mutex);
void windows_wake(struct os_condition *condition, bool all);

/* The address of the thread's own block of data. */
static inline uintptr_t os_thread_self(void) {
  uintptr_t self = 0;
  __asm__("mov %%gs:0x30, %0" : "=r"(self));
  return self;
}

static inline void os_call_once(struct os_once *once, void (*function)(void)) {
  windows_call_once(once, function);
}

static inline int os_thread_key_create(struct os_thread_key *key, void (*on_end)(void *)) {
  return windows_key_create(key, on_end);
}

static inline void *os_thread_key_get(const struct os_thread_key *key) {
  return windows_key_get(key);
}

static inline void os_thread_key_set(struct os_thread_key *key, void *value) {
  windows_key_set(key, value);
}

static inline void os_mutex_lock(struct os_mutex *mutex) {
  windows_lock(mutex);
}

static inline void os_mutex_unlock(struct os_mutex *mutex) {
  windows_unlock(mutex);
}

static inline void os_condition_wait(struct os_condition *condition, struct os_mutex *mutex) {
  windows_wait(condition, mutex);
}

static inline void os_condition_wake_one(struct os_condition *condition) {
  windows_wake(condition, false);
}

static inline void os_condition_wake_all(struct os_condition *condition) {
  windows_wake(condition, true);
}
