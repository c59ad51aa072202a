#include "cupti_bridge/library.h"

#include "base/files.h"
#include "counters/cupti_places.h"
#include "recorder/collector.h"
#include "recorder/guest.h"
#include "recorder/libraries.h"
#include "recorder/recorder.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void *cupti_library;

struct cupti_search {
  subscriber_callback *callback;
  bool wants_to_share;
  bool busy;
  char runtime_directory[PATH_MAX];
  char story[4096]; /* where it looked, and what it found */
};

PRINTF_LIKE(2) static void tell(struct cupti_search *search, const char *format, ...) {
  size_t used = strlen(search->story);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(search->story + used, sizeof search->story - used, format, arguments);
  va_end(arguments);
}

static void note_busy(const char *path) {
  char holder[HOLDER_SIZE];
  char text[PATH_MAX + 2 * HOLDER_SIZE];
  cupti_name_holder(holder);
  snprintf(text, sizeof text, *holder ? "%s (held by %s)" : "%s", path, holder);
  recorder_note(GTAP_NOTE_BUSY, text);
}

/* Returns whether the search is over. A library stays loaded once tried: it may have started
 * threads. */
static bool try_library(const char *path, void *context) {
  struct cupti_search *search = context;
  if (ends_with(path, "/")) {
    tell(search, "%s (none there); ", path);
    return false;
  }
  void *library = cupti_library = os_library_open(path);
  if (!library) {
    os_library_error();
    tell(search, "%s (not found); ", path);
    return false;
  }
  if (!cupti_resolve(library)) {
    tell(search, "%s (not a usable CUPTI); ", path);
    return false;
  }
  if (cupti_version < OLDEST_CHECKED_CUPTI || cupti_version > NEWEST_CHECKED_CUPTI) {
    tell(search, "%s (CUPTI version %u, whose records have not been checked); ", path,
         cupti_version);
    return false;
  }
  int status = cupti_subscribe(search->callback, search->wants_to_share);
  search->busy = status == STATUS_SUBSCRIBER_EXISTS;
  if (search->busy)
    note_busy(path);
  else if (status)
    tell(search, "%s (CUPTI version %u refused this driver with status %d); ", path, cupti_version,
         status);
  else
    guest_log("cuda: using %s, CUPTI version %u%s", path, cupti_version,
              cupti_is_shared ? ", as one of several subscribers" : "");
  return !status || search->busy;
}

/* A second active copy beside the program's own is not safe, so that one ends the search. */
static bool look_at_loaded(void *library, const char *path, void *context) {
  (void)library;
  struct cupti_search *search = context;
  const char *name = base_name(path);
  if (library_is_one_of(CUDA_RUNTIME_FILES, path))
    snprintf(search->runtime_directory, sizeof search->runtime_directory, "%.*s",
             (int)(name - path), path);
  if (!library_is_one_of(CUPTI_FILES, path))
    return false;
  try_library(path, search);
  return true;
}

bool library_subscribe(subscriber_callback *callback, bool wants_to_share) {
  struct cupti_search search = {.callback = callback, .wants_to_share = wants_to_share};
  const char *chosen = collector_settings()->values[OPTION_CUPTI].text;
  if (chosen)
    try_library(chosen, &search);
  else if (!libraries_find(look_at_loaded, &search))
    cupti_look_around(search.runtime_directory, try_library, &search);
  if (!cupti_subscriber && !search.busy) {
    char *driver = nvidia_driver_version();
    tell(&search, "the driver's version is %.*s", driver ? (int)strcspn(driver, "\n") : INT_MAX,
         driver ? driver : "unknown");
    free(driver);
    recorder_note(GTAP_NOTE_NO_CUPTI, search.story);
  }
  return cupti_subscriber;
}
