#include "cupti_bridge/library.h"

#include "base/environment.h"
#include "base/files.h"
#include "recorder/collector.h"
#include "recorder/guest.h"
#include "recorder/libraries.h"
#include "recorder/recorder.h"

#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>

struct cupti cupti;
uint32_t cupti_version;

struct search {
  subscriber_callback *callback;
  void *subscriber;
  bool busy;
  char runtime_directory[PATH_MAX];
  char story[4096]; /* where it looked, and what it found */
};

PRINTF_LIKE(2) static void tell(struct search *search, const char *format, ...) {
  size_t used = strlen(search->story);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(search->story + used, sizeof search->story - used, format, arguments);
  va_end(arguments);
}

static bool resolve(void *library) {
#define RESOLVE(name)                                                                              \
  (cupti.name = (__typeof__(cupti.name))function_at(dlsym(library, "cupti" #name)))
  return RESOLVE(GetVersion) && RESOLVE(GetTimestamp) && RESOLVE(ComputeCapabilitySupported) &&
         RESOLVE(Subscribe) && RESOLVE(Unsubscribe) && RESOLVE(EnableDomain) &&
         RESOLVE(EnableCallback) && RESOLVE(ActivityRegisterCallbacks) && RESOLVE(ActivityEnable) &&
         RESOLVE(ActivityFlushAll) && RESOLVE(ActivityGetNextRecord) &&
         RESOLVE(ActivityGetNumDroppedRecords);
#undef RESOLVE
}

/* Returns whether the search is over. A library stays loaded once tried: it may have started
 * threads. */
static bool try_library(struct search *search, const char *path) {
  void *library = dlopen(path, RTLD_LAZY | RTLD_NODELETE);
  if (!library) {
    dlerror();
    tell(search, "%s (not found); ", path);
    return false;
  }
  if (!resolve(library) || cupti.GetVersion(&cupti_version) != 0) {
    tell(search, "%s (not a usable CUPTI); ", path);
    return false;
  }
  if (cupti_version < OLDEST_CHECKED_CUPTI || cupti_version > NEWEST_CHECKED_CUPTI) {
    tell(search, "%s (CUPTI version %u, whose records have not been checked); ", path,
         cupti_version);
    return false;
  }
  int status = cupti.Subscribe(&search->subscriber, search->callback, NULL);
  search->busy = status == STATUS_SUBSCRIBER_EXISTS;
  if (status)
    search->subscriber = NULL;
  if (search->busy)
    recorder_note(GTAP_NOTE_BUSY, path);
  else if (status)
    tell(search, "%s (CUPTI version %u refused this driver with status %d); ", path, cupti_version,
         status);
  else
    guest_log("cuda: using %s, CUPTI version %u", path, cupti_version);
  return !status || search->busy;
}

/* A second active copy beside the program's own is not safe, so that one ends the search. */
static bool look_at_loaded(void *library, const char *path, void *context) {
  (void)library;
  struct search *search = context;
  const char *name = base_name(path);
  if (starts_with(name, "libcudart.so"))
    snprintf(search->runtime_directory, sizeof search->runtime_directory, "%.*s",
             (int)(name - path), path);
  if (!starts_with(name, "libcupti.so"))
    return false;
  try_library(search, path);
  return true;
}

/* Newest first, since an older CUPTI works on a newer driver and not the other way round. */
static bool try_directory(struct search *search, const char *root, const char *below) {
  char pattern[2 * PATH_MAX];
  snprintf(pattern, sizeof pattern, "%s%slibcupti.so.1[0-9]*", root, below);
  glob_t found = {0};
  glob(pattern, 0, NULL, &found);
  bool over = false;
  for (size_t at = found.gl_pathc; !over && at-- > 0;)
    over = try_library(search, found.gl_pathv[at]);
  if (!found.gl_pathc)
    tell(search, "%s%s (none there); ", root, below);
  globfree(&found);
  return over;
}

static void look_around(struct search *search) {
  const char *toolkit = variable_or("CUDA_HOME", variable_or("CUDA_PATH", "/usr/local/cuda*"));
  const char *beside = search->runtime_directory;
  if (*beside &&
      (try_directory(search, beside, "") || try_directory(search, beside, "../../cuda_cupti/lib/")))
    return;
  if (!try_library(search, "libcupti.so.13") && !try_library(search, "libcupti.so.12") &&
      !try_directory(search, toolkit, "/lib*/") &&
      !try_directory(search, toolkit, "/extras/CUPTI/lib64/"))
    try_directory(search, "/usr/lib", "/*-linux-gnu/");
}

void *library_subscribe(subscriber_callback *callback) {
  struct search search = {.callback = callback};
  const char *chosen = collector_settings()->values[OPTION_CUPTI].text;
  if (chosen)
    try_library(&search, chosen);
  else if (!libraries_find(look_at_loaded, &search))
    look_around(&search);
  if (!search.subscriber && !search.busy) {
    /* No driver function is known to be safe this early, and the kernel module's version will do.
     */
    char *driver = read_file("/sys/module/nvidia/version", 64, NULL);
    tell(&search, "the driver's version is %.*s", driver ? (int)strcspn(driver, "\n") : INT_MAX,
         driver ? driver : "unknown");
    free(driver);
    recorder_note(GTAP_NOTE_NO_CUPTI, search.story);
  }
  return search.subscriber;
}
