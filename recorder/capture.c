#include "recorder/capture.h"

#include "recorder/libraries.h"
#include "recorder/lock.h"
#include "recorder/selection.h"

#include <string.h>

enum capture_request { CAPTURE_CLOSE, CAPTURE_OPEN, CAPTURE_ASK };

/* How collectors reach each other. Returns whether this one is inside a region. */
EXPORTED bool gputap_capture(int request);

static struct {
  const char *name; /* NULL: no range is to be captured */
  size_t length;
  uint64_t nth; /* 0: every one */
  uint64_t seen;
  unsigned depth;
  bool started;
  bool inside;
} capture;

static struct guest_lock lock;
HOLD_ACROSS_FORKS(lock);

bool gputap_capture(int request) {
  if (request != CAPTURE_ASK && LOAD_ACQUIRE(capture.started)) {
    STORE_RELAXED(capture.inside, request == CAPTURE_OPEN);
    selection_suspend(request == CAPTURE_CLOSE);
  }
  return LOAD_RELAXED(capture.inside);
}

/* Only a question ends the search, at the first collector that says yes. */
static bool pass_to(void *library, const char *path, void *request) {
  __typeof__(&gputap_capture) theirs =
      strstr(path, "gputap") ? (__typeof__(theirs))os_library_function(library, "gputap_capture")
                             : NULL;
  return theirs && theirs(*(int *)request) && *(int *)request == CAPTURE_ASK;
}

static void announce(enum capture_request request) {
  gputap_capture((int)request);
  libraries_find(pass_to, &(int){(int)request});
}

void capture_start(const struct settings *settings) {
  const char *wanted = settings->values[OPTION_CAPTURE_RANGE].text;
  STORE_RELEASE(capture.started, true);
  if (!wanted)
    return;
  /* A domain's name ends in a colon too, so only digits after the last one are a number. */
  const char *colon = strrchr(wanted, ':');
  char problem[OPTION_PROBLEM_SIZE];
  bool numbered = colon && option_parse_count(colon + 1, &capture.nth, problem) && capture.nth;
  capture.nth = numbered ? capture.nth : 0;
  capture.length = numbered ? (size_t)(colon - wanted) : strlen(wanted);
  capture.name = strcmp(wanted, CAPTURE_BY_API) == 0 ? NULL : wanted;
  gputap_capture(libraries_find(pass_to, &(int){CAPTURE_ASK}) ? CAPTURE_OPEN : CAPTURE_CLOSE);
}

bool capture_enter(const char *range) {
  if (!capture.name || strncmp(range, capture.name, capture.length) != 0 || range[capture.length])
    return false;
  if (!guest_lock(&lock))
    return false;
  bool opens = ++capture.seen == capture.nth || !capture.nth;
  if (opens && !capture.depth++)
    announce(CAPTURE_OPEN);
  guest_unlock(&lock);
  return opens;
}

void capture_leave(void) {
  if (!guest_lock(&lock))
    return;
  if (!--capture.depth)
    announce(CAPTURE_CLOSE);
  guest_unlock(&lock);
}

void capture_by_api(bool recording) {
  if (!capture.name)
    announce(recording ? CAPTURE_OPEN : CAPTURE_CLOSE);
}
