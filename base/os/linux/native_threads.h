/* The types and inline functions of base/os/threads.h. */
#pragma once

#include <pthread.h>
#include <stdint.h>

struct os_thread {
  pthread_t native;
  void (*run)(void *);
  void *argument;
  const char *name;
};

/* Linux's C libraries all initialise these with zeros. */
struct os_mutex {
  pthread_mutex_t native;
};

struct os_condition {
  pthread_cond_t native;
};

struct os_once {
  pthread_once_t native;
};

struct os_thread_key {
  pthread_key_t native;
};

static inline uintptr_t os_thread_self(void) {
  return (uintptr_t)pthread_self();
}

static inline void os_call_once(struct os_once *once, void (*function)(void)) {
  pthread_once(&once->native, function);
}

static inline int os_thread_key_create(struct os_thread_key *key, void (*on_end)(void *)) {
  return pthread_key_create(&key->native, on_end);
}

static inline void *os_thread_key_get(const struct os_thread_key *key) {
  return pthread_getspecific(key->native);
}

static inline void os_thread_key_set(struct os_thread_key *key, void *value) {
  pthread_setspecific(key->native, value);
}

static inline void os_mutex_lock(struct os_mutex *mutex) {
  pthread_mutex_lock(&mutex->native);
}

static inline void os_mutex_unlock(struct os_mutex *mutex) {
  pthread_mutex_unlock(&mutex->native);
}

static inline void os_condition_wait(struct os_condition *condition, struct os_mutex *mutex) {
  pthread_cond_wait(&condition->native, &mutex->native);
}

static inline void os_condition_wake_one(struct os_condition *condition) {
  pthread_cond_signal(&condition->native);
}

static inline void os_condition_wake_all(struct os_condition *condition) {
  pthread_cond_broadcast(&condition->native);
}
