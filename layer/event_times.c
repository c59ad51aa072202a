#include "layer/event_times.h"

static bool children_possible;

void event_times_expect_children(void) {
  STORE_RELAXED(children_possible, true);
}

static uint64_t device_time(cl_event event, cl_profiling_info name) {
  cl_ulong time = 0;
  bool known = driver.clGetEventProfilingInfo(event, name, sizeof time, &time, NULL) == CL_SUCCESS;
  /* Intel's CPU runtime gives 0 for a time that it did not take, as when a marker was queued. */
  return known && time ? time : GTAP_UNKNOWN;
}

/* A kernel lasts until the last of its children has ended. */
static uint64_t end_of(cl_event event, enum gtap_command_kind kind) {
  uint64_t end = device_time(event, CL_PROFILING_COMMAND_END);
  bool runs_kernels = kind == GTAP_KIND_KERNEL || kind == GTAP_KIND_COMMAND_BUFFER;
  if (!LOAD_RELAXED(children_possible) || !runs_kernels)
    return end;
  uint64_t complete = device_time(event, CL_PROFILING_COMMAND_COMPLETE);
  return complete == GTAP_UNKNOWN ? end : MAX(end, complete);
}

struct device_times event_times(cl_event event, enum gtap_command_kind kind,
                                struct start_elsewhere start) {
  struct device_times times = DEVICE_TIMES_UNKNOWN;
  cl_event first = start.is_elsewhere ? start.marker : event;
  if (first) {
    times.queued = device_time(first, CL_PROFILING_COMMAND_QUEUED);
    times.submitted = device_time(first, CL_PROFILING_COMMAND_SUBMIT);
    times.start =
        device_time(first, first == event ? CL_PROFILING_COMMAND_START : CL_PROFILING_COMMAND_END);
  }
  times.end = end_of(event, kind);
  /* No kernel runs in no time, so the driver has stamped only one end of it. */
  if (kind == GTAP_KIND_KERNEL && times.start == times.end)
    times.start = GTAP_UNKNOWN;
  return times;
}
