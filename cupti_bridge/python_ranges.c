/* The ranges of the Python package. They are recorded as NVTX's are, and need no GPU either. */
#include "cupti_bridge/bridge.h"
#include "cupti_bridge/tracing.h"
#include "recorder/ranges.h"

/* Call this first. If it returns false, the others must not be called. */
EXPORTED bool gputap_ranges_open(void);
EXPORTED void gputap_range_push(const char *name);
EXPORTED void gputap_range_pop(void);
EXPORTED uint64_t gputap_range_start(const char *name);
EXPORTED void gputap_range_stop(uint64_t id);
EXPORTED void gputap_mark(const char *name);

/* So that the program's NVTX ranges and these do not end each other. */
static const char domain;

bool gputap_ranges_open(void) {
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

uint64_t gputap_range_start(const char *name) {
  static uint64_t last_id = UINT64_C(1) << 62; /* clear of NVTX's */
  uint64_t id = FETCH_ADD(last_id, 1);
  range_start(id, name, NULL);
  return id;
}

void gputap_range_stop(uint64_t id) {
  range_stop(id, NULL);
}

void gputap_mark(const char *name) {
  range_mark(name, NULL);
}
