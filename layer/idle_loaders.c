#include "layer/idle_loaders.h"

#include "base/environment.h"
#include "base/os/paths.h"
#include "layer/loaders.h"
#include "recorder/libraries.h"
#include "recorder/lock.h"
#include "recorder/recorder.h"

enum { QUICKEST_LOAD_NS = 100000, MOST_LOADERS = 64 };

_Thread_local cl_uint idle_loaders_count;
uint64_t idle_loaders_least_gap = UINT64_MAX / 2;
_Thread_local uint64_t idle_loaders_last_call;

/* Also keeps a fork from copying the dynamic linker's lock while a search holds it. */
static struct guest_lock lock;
HOLD_ACROSS_FORKS(lock);

static struct {
  const char *known[MOST_LOADERS];
  size_t known_count;
  unsigned long long libraries_searched;
  bool has_context;
  const char *late; /* a loader that may have been used before it was found */
} state;

static bool remember(const char *path) {
  if (!path || state.known_count == MOST_LOADERS)
    return false;
  state.known[state.known_count++] = path;
  return true;
}

void idle_loaders_rule_out(const char *path) {
  if (!guest_lock(&lock))
    return;
  remember(path);
  guest_unlock(&lock);
}

static bool find_unknown(const char *path, void *found) {
  if (!library_is_one_of(OPENCL_LOADER_FILES, path))
    return false;
  for (size_t at = 0; at < state.known_count; at++)
    if (strcmp(state.known[at], path) == 0)
      return false;
  *(char **)found = strdup(path);
  return true;
}

static const char *next_unknown(void) {
  char *path = NULL;
  struct guest_visit visit = guest_enter();
  if (guest_lock(&lock)) {
    unsigned long long loaded = os_libraries_ever_loaded();
    if (loaded != state.libraries_searched && !os_visit_libraries(find_unknown, &path))
      state.libraries_searched = loaded;
    if (!remember(path)) {
      free(path);
      path = NULL;
    }
    guest_unlock(&lock);
  }
  guest_leave(visit);
  return path;
}

/* A preloaded loader takes the calls of every library, whenever that is loaded. */
static void note_late(const char *path) {
  if (os_pattern_matches("*" OPENCL_LOADER_FILES, variable_or("LD_PRELOAD", "")))
    return;
  recorder_note(GTAP_NOTE_LATE_LOADER, path);
  STORE_RELEASE(state.late, path);
}

static void ask_for_platforms(const char *path) {
  void *loader = os_library_find(path);
  __typeof__(driver.clGetPlatformIDs) ask =
      loader ? (__typeof__(ask))os_library_function(loader, "clGetPlatformIDs") : NULL;
  if (ask)
    ask(0, NULL, &idle_loaders_count);
  else
    os_library_error();
  if (loader)
    os_library_close(loader);
}

static void look(void) {
  int kept_errno = errno;
  for (const char *path; (path = next_unknown());) {
    ask_for_platforms(path);
    if (LOAD_RELAXED(state.has_context))
      note_late(path);
  }
  errno = kept_errno;
}

/* A look takes the dynamic linker's lock, which a program that jumps out of its calls would sooner
 * or later leave held. */
void idle_loaders_look(void) {
  if (!writers_were_interrupted())
    look();
}

void idle_loaders_look_at_exit(void) {
  for (const char *path; LOAD_RELAXED(state.has_context) && (path = next_unknown());)
    note_late(path);
}

void idle_loaders_saw_context(void) {
  STORE_RELAXED(idle_loaders_least_gap, recorder_ticks_in(QUICKEST_LOAD_NS));
  look();
  if (!EXCHANGE(state.has_context, true))
    loaders_at_exit(idle_loaders_look_at_exit);
}

/* A library that makes its kernels after its loader was found had most likely not yet begun. */
void idle_loaders_saw_new_kernel(void) {
  const char *path = LOAD_RELAXED(state.late) ? EXCHANGE(state.late, NULL) : NULL;
  if (path)
    recorder_note(GTAP_NOTE_LOADER_IN_TIME, path);
}
