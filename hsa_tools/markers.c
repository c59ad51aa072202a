#include "hsa_tools/markers.h"

#include "base/files.h"
#include "recorder/guest.h"
#include "recorder/libraries.h"
#include "recorder/ranges.h"
#include "recorder/recorder.h"

#include <dlfcn.h>

enum { ROCTX_DOMAIN = 6 };
enum operation { MARK, PUSH, POP, START, STOP, OPERATION_COUNT };

struct roctx_data {
  const char *message;
  uint64_t id;
};

static int on_marker(uint32_t domain, uint32_t operation, const struct roctx_data *data) {
  int kept_errno = errno;
  switch (domain == ROCTX_DOMAIN ? operation : OPERATION_COUNT) {
  case MARK:
    range_mark(data->message);
    break;
  case PUSH:
    range_push(NULL, data->message);
    break;
  case POP:
    range_pop(NULL);
    break;
  case START:
    range_start(data->id, data->message);
    break;
  case STOP:
    range_stop(data->id);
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

static bool attach_to(void *library) {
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

static bool try_library(void *library, const char *path, void *context) {
  (void)context;
  if (!starts_with(base_name(path), "libroctx64") &&
      !starts_with(base_name(path), "librocprofiler-sdk-roctx"))
    return false;
  if (attach_to(library))
    recorder_note(GTAP_NOTE_MARKERS, path);
  else
    recorder_note(GTAP_NOTE_MARKERS_UNAVAILABLE, path);
  return true;
}

void markers_attach(void) {
  static bool settled;
  static uint64_t searched_at;
  uint64_t loads = libraries_ever_loaded();
  if (!LOAD_RELAXED(settled) && EXCHANGE(searched_at, loads) != loads &&
      libraries_find(try_library, NULL))
    STORE_RELAXED(settled, true);
}
