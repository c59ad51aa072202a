#include "hsa_tools/markers.h"

#include "base/files.h"
#include "base/map.h"
#include "hsa_tools/roctx_table.h"
#include "recorder/guest.h"
#include "recorder/libraries.h"
#include "recorder/ranges.h"
#include "recorder/recorder.h"

#include <dlfcn.h>
#include <stdio.h>

enum { ROCTX_DOMAIN = 6 };
enum marker_operation { MARK, PUSH, POP, START, STOP, OPERATION_COUNT };

struct roctx_data {
  const char *message;
  uint64_t id;
};

static int on_marker(uint32_t domain, uint32_t operation, const struct roctx_data *data) {
  int kept_errno = errno;
  switch (domain == ROCTX_DOMAIN ? operation : OPERATION_COUNT) {
  case MARK:
    range_mark(data->message, NULL);
    break;
  case PUSH:
    range_push(NULL, data->message, NULL);
    break;
  case POP:
    range_pop(NULL, NULL);
    break;
  case START:
    range_start(data->id, data->message, NULL);
    break;
  case STOP:
    range_stop(data->id, NULL);
    break;
  default:
    break;
  }
  errno = kept_errno;
  return 0;
}

static void on_marker_before_5_4(uint32_t domain, uint32_t operation, const struct roctx_data *data,
                                 void *context) {
  (void)context;
  on_marker(domain, operation, data);
}

static bool register_callback(void *library) {
  void (*register_all)(__typeof__(&on_marker)) =
      (__typeof__(register_all))function_at(dlsym(library, "roctxRegisterTracerCallback"));
  bool (*register_one)(uint32_t, __typeof__(&on_marker_before_5_4), void *) =
      (__typeof__(register_one))function_at(dlsym(library, "RegisterApiCallback"));
  if (register_all)
    register_all(on_marker);
  for (uint32_t operation = 0; !register_all && register_one && operation < OPERATION_COUNT;
       operation++)
    register_one(operation, on_marker_before_5_4, NULL);
  return register_all || register_one;
}

/* Each library nests its ranges by itself, and counts its ids from 1. So those that come through
 * the table have a domain and ids of their own. */
static struct roctx_table real;
#define TABLE_ID(id) ((id) ^ UINT64_C(1) << 63)

static void mark(const char *name) {
  KEEPING_ERRNO(range_mark(name, NULL));
  real.mark(name);
}

static int push(const char *name) {
  KEEPING_ERRNO(range_push(&real, name, NULL));
  return real.push(name);
}

static int pop(void) {
  KEEPING_ERRNO(range_pop(&real, NULL));
  return real.pop();
}

static uint64_t start(const char *name) {
  uint64_t id = real.start(name);
  KEEPING_ERRNO(range_start(TABLE_ID(id), name, NULL));
  return id;
}

static void stop(uint64_t id) {
  KEEPING_ERRNO(range_stop(TABLE_ID(id), NULL));
  real.stop(id);
}

/* Other threads may be calling. Ends go in first, so that no range is left open. */
static bool wrap_table(void *library, char cause[ROCTX_CAUSE_SIZE]) {
  struct roctx_table *table = roctx_table_of(library, cause);
  if (!table)
    return false;
  real = *table;
  STORE_RELEASE(table->pop, &pop);
  STORE_RELEASE(table->stop, &stop);
  STORE_RELEASE(table->push, &push);
  STORE_RELEASE(table->start, &start);
  STORE_RELEASE(table->mark, &mark);
  return true;
}

/* It stays loaded from then on, so its handle is never reused and its hooks are never lost. */
static bool is_first_sight(void *library) {
  static struct map seen;
  if (map_get(&seen, (uintptr_t)library) || !map_put(&seen, (uintptr_t)library, library))
    return false;
  libraries_pin(dlsym(library, "roctxMarkA"));
  return true;
}

static bool try_library(void *library, const char *path, void *context) {
  (void)context;
  if ((!starts_with(base_name(path), "libroctx64") &&
       !starts_with(base_name(path), "librocprofiler-sdk-roctx")) ||
      !is_first_sight(library))
    return false;
  char cause[ROCTX_CAUSE_SIZE];
  if (register_callback(library) || wrap_table(library, cause)) {
    recorder_note(GTAP_NOTE_MARKERS, path);
  } else {
    char text[2 * ROCTX_CAUSE_SIZE];
    snprintf(text, sizeof text, "%.*s %s", ROCTX_CAUSE_SIZE - 1, path, cause);
    recorder_note(GTAP_NOTE_MARKERS_UNAVAILABLE, text);
  }
  return false;
}

/* No thread waits for another's search, since it may hold the dynamic linker's lock. */
void markers_attach(void) {
  static bool searching;
  static uint64_t searched_at;
  uint64_t loads = os_libraries_ever_loaded();
  if (LOAD_RELAXED(searched_at) == loads || EXCHANGE(searching, true))
    return;
  STORE_RELAXED(searched_at, loads);
  libraries_find(try_library, NULL);
  STORE_RELEASE(searching, false);
}
