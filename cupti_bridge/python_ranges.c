/* The ranges of the Python package. They are recorded as NVTX's are, and need no GPU either. */
#include "cupti_bridge/bridge.h"
#include "cupti_bridge/tracing.h"
#include "recorder/ranges.h"

/* Call this first. If it returns false, the others must not be called. */
EXPORTED bool gputap_ranges_start(void);
EXPORTED void gputap_range_push(const char *name);
EXPORTED void gputap_range_pop(void);
EXPORTED void gputap_mark(const char *name);

/* So that the program's NVTX ranges and these do not end each other. */
static const char domain;

bool gputap_ranges_start(void) {
  if (!bridge_start("nvtx"))
    return false;
  tracing_need_calls();
  return true;
}

void gputap_range_push(const char *name) {
  range_push(&domain, name, NULL);
}

void gputap_range_pop(void) {
  range_pop(&domain, NULL);
}

void gputap_mark(const char *name) {
  range_mark(name, NULL);
}
