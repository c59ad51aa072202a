#include "hsa_tools/hip_runtime.h"

#include "base/environment.h"
#include "base/files.h"
#include "recorder/collector.h"
#include "recorder/libraries.h"
#include "recorder/recorder.h"

#include <dlfcn.h>
#include <stdio.h>

enum { PER_MAJOR = 10000000, PER_MINOR = 100000, NOT_READY = 600, MOST_ERRORS = 2048 };
enum { LEVEL_THAT_LOGS_CALLS = 3 };

#define RELEASE(major, minor) ((major) * (PER_MAJOR / PER_MINOR) + (minor))

/* sizeof(hip_api_data_t). A wrong size would write into HIP's stack. */
static const struct {
  int first;
  int last;
  size_t size;
} layouts[] = {{RELEASE(5, 7), RELEASE(5, 7), 840}, {RELEASE(6, 0), RELEASE(7, 2), 1520}};

static struct {
  void (*register_callback)(hip_callback *);
  const char *(*function_name)(uint32_t);
  int (*get_version)(int *);
  int (*peek_at_error)(void);
  int (*take_result)(void); /* NULL in old releases */
  const char *(*error_name)(int);
} hip;

static hip_callback *own_callback;
static bool is_recorded; /* its release has turned out to be a known one */
static int known_release;
static bool errors_stick;
static bool can_peek;

#define FETCH(member, name) (hip.member = (__typeof__(hip.member))function_at(dlsym(library, name)))

static bool try_library(void *library, const char *path, void *is_complete) {
  if (!starts_with(base_name(path), HIP_LIBRARY))
    return false;
  *(bool *)is_complete =
      FETCH(register_callback, "hipRegisterTracerCallback") && FETCH(function_name, "hipApiName") &&
      FETCH(get_version, "hipRuntimeGetVersion") && FETCH(peek_at_error, "hipPeekAtLastError") &&
      FETCH(error_name, "hipGetErrorName");
  FETCH(take_result, "hipExtGetLastError");
  if (*(bool *)is_complete)
    libraries_pin(address_of((any_function)hip.function_name));
  else
    recorder_note(dlsym(library, "hipRegisterApiCallback") ? GTAP_NOTE_HIP_TOO_OLD
                                                           : GTAP_NOTE_HIP_UNKNOWN,
                  path);
  return true;
}

bool hip_runtime_open(hip_callback *callback) {
  static bool is_found;
  bool is_complete = false;
  if (!is_found)
    is_found = libraries_find(try_library, &is_complete);
  if (is_complete) {
    own_callback = callback;
    hip.register_callback(callback);
  }
  return is_complete;
}

bool hip_runtime_suspend_callback(void) {
  static bool is_noted;
  if (!LOAD_ACQUIRE(is_recorded) || hip_runtime_has_rival())
    return false;
  if (!EXCHANGE(is_noted, true))
    recorder_note(GTAP_NOTE_HIP_SUSPENDED, "");
  hip.register_callback(NULL);
  return true;
}

void hip_runtime_resume_callback(void) {
  hip.register_callback(own_callback);
}

bool hip_runtime_reads_streams_late(void) {
  return LOAD_RELAXED(known_release) >= RELEASE(7, 0);
}

static bool is_roctracer(void *library, const char *path, void *context) {
  (void)library;
  (void)context;
  return starts_with(base_name(path), "libroctracer64");
}

bool hip_runtime_has_rival(void) {
  return libraries_find(is_roctracer, NULL);
}

size_t hip_runtime_record_size(void) {
  int version = 0;
  hip.get_version(&version);
  int release = version / PER_MINOR;
  STORE_RELAXED(known_release, release);
  STORE_RELAXED(errors_stick, release >= RELEASE(7, 0) || variable_or("DEBUG_HIP_7_PREVIEW", NULL));
  STORE_RELAXED(can_peek,
                strtoul(variable_or("AMD_LOG_LEVEL", "0"), NULL, 10) < LEVEL_THAT_LOGS_CALLS);
  for (size_t at = 0; at < COUNT_OF(layouts); at++) {
    if (release >= layouts[at].first && release <= layouts[at].last) {
      STORE_RELEASE(is_recorded, true);
      return layouts[at].size;
    }
  }
  hip.register_callback(NULL); /* its mere presence changes what HIP does */
  char name[32];
  snprintf(name, sizeof name, "HIP %d.%d", version / PER_MAJOR, version % PER_MAJOR / PER_MINOR);
  recorder_note(release < layouts[0].first ? GTAP_NOTE_HIP_TOO_OLD : GTAP_NOTE_HIP_UNKNOWN, name);
  return 0;
}

const char *hip_runtime_function_name(uint32_t id) {
  return hip.function_name(id);
}

bool hip_runtime_will_show_result(void) {
  return LOAD_RELAXED(can_peek) && (!LOAD_RELAXED(errors_stick) || hip.take_result);
}

/* From 7.0 an error stays until the program fetches it, so peeking may show an earlier call's.
 * Taking the call's own result clears it, and peeking puts it back. */
static int last_result(void) {
  if (!LOAD_RELAXED(errors_stick))
    return hip.peek_at_error();
  int result = hip.take_result();
  if (result && result != NOT_READY)
    hip.peek_at_error();
  return result;
}

/* HIP's errors are stored negated, since HSA has other names for the same numbers. */
uint64_t hip_runtime_result(void) {
  static bool is_named[MOST_ERRORS];
  int error = last_result();
  if (!error || error == NOT_READY)
    return 0;
  if (error > 0 && error < MOST_ERRORS && !EXCHANGE(is_named[error], true))
    collector_add_constant(&(struct api_constant){GTAP_STATUS_SET, -error, hip.error_name(error)});
  return gtap_from_signed(-(int64_t)error);
}
