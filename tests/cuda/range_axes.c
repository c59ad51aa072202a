/* Programs that grow in their ranges. Each takes a count, and has a kernel in each range. */
#include "tests/programs/rig.h"

#include <nvtx3/nvToolsExt.h>

enum { LAUNCHES_BETWEEN_WAITS = 100 };

static void launch_in_batches(const struct rig *rig, long at) {
  launch(rig->queue, rig->beta, NULL, NULL);
  if (at % LAUNCHES_BETWEEN_WAITS == 0)
    OK(clFinish(rig->queue));
}

/* A second argument leaves the kernel out of all but one range in so many. */
SCENARIO(axis_names) {
  struct rig rig = rig_on(0, 0);
  long spacing = arguments[1] ? number(arguments[1]) : 1;
  for (long at = 0, count = number(arguments[0]); at < count; at++) {
    char name[32];
    snprintf(name, sizeof name, "step %ld", at);
    nvtxRangePushA(name);
    if (at % spacing == 0)
      launch_in_batches(&rig, at);
    nvtxRangePop();
  }
  OK(clFinish(rig.queue));
  rig_release(&rig);
}

/* All are open at once. */
SCENARIO(axis_ranges) {
  struct rig rig = rig_on(0, 0);
  long count = number(arguments[0]);
  nvtxRangeId_t *ids = calloc((size_t)count, sizeof *ids);
  for (long at = 0; at < count; at++) {
    ids[at] = nvtxRangeStartA("request");
    launch_in_batches(&rig, at);
  }
  OK(clFinish(rig.queue));
  for (long at = 0; at < count; at++)
    nvtxRangeEnd(ids[at]);
  free(ids);
  rig_release(&rig);
}

SCENARIO(axis_thread_names) {
  for (long at = 0, count = number(arguments[0]); at < count; at++)
    nvtxNameOsThreadA((uint32_t)at + 1, "worker");
}
