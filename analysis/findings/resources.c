/* Findings on what a process builds, allocates and leaves unused. */
#include "analysis/describe.h"
#include "analysis/findings/detector.h"
#include "support/units.h"

#include <inttypes.h>

enum { FEWEST_REPEATED_BUILDS = 3, FEWEST_REALLOCATIONS = 20, LEAK_BEYOND_CACHES = 100 };

static uint64_t most_loads_of_one_module(const struct process *process) {
  struct index seen = {0};
  uint64_t most = 0;
  FOR_EACH (source, process->sources) {
    FOR_EACH (module, (*source)->modules) {
      struct loads {
        struct module key;
        uint64_t count;
      } *loads = index_entry(&seen, module, sizeof *module, sizeof *loads);
      loads->count += module->origin != NULL;
      most = MAX(most, loads->count);
    }
  }
  index_free(&seen);
  return most;
}

static void repeated_builds(const struct subject *subject, struct finding *finding) {
  uint64_t most = 0;
  uint64_t wasted_ns = 0;
  FOR_EACH (entry, subject->patterns->builds.entries) {
    const struct same_builds *same = *entry;
    most = MAX(most, same->count);
    wasted_ns += same->ns_after_first;
  }
  uint64_t loads = most_loads_of_one_module(subject->process);
  if (most >= FEWEST_REPEATED_BUILDS) {
    finding->saving_ns = wasted_ns;
    SAY(finding, "The same program was built %s times with the same options.", as_count(most).text);
    SHOW(finding, "the repeats took %s", as_time(wasted_ns).text);
  } else if (loads >= FEWEST_REPEATED_BUILDS) {
    SAY(finding, "The same code object was loaded %s times on one device.", as_count(loads).text);
    SHOW(finding, "`gputap report --format json` lists the modules");
  }
}

static void allocation_in_loop(const struct subject *subject, struct finding *finding) {
  const struct process_patterns *patterns = subject->patterns;
  if (patterns->reallocations < FEWEST_REALLOCATIONS || !patterns->kernels.count)
    return;
  if (patterns->memory_call_ns)
    finding->saving_ns = patterns->memory_call_ns;
  SAY(finding, "Memory was freed and allocated again %s times.",
      as_count(patterns->reallocations).text);
  SHOW(finding, "%s allocations for %s recorded launches", as_count(patterns->allocations).text,
       as_count(patterns->kernels.count).text);
}

static void small_grids(const struct subject *subject, struct finding *finding) {
  const struct process_patterns *patterns = subject->patterns;
  const struct device *device = patterns->small_grid_device;
  /* Small kernels that run side by side may fill the device together. */
  bool concurrent =
      patterns->kernels.ns / 3 * 2 > exposed_ns(&subject->timing->device, WORK_COMPUTE);
  if (!device || concurrent || patterns->small_grids.ns < patterns->kernels.ns / 10 ||
      !finding_saves(subject, finding, patterns->unused_device_ns))
    return;
  OWNED char *shape = describe_group(&(struct row_key){.shape = patterns->small_shape});
  OWNED char *launches = describe_count(patterns->small_grids.count, "launch", "launches");
  SAY(finding, "%s, %s%% of the kernels' time, left most of the device empty.", launches,
      as_percent(patterns->small_grids.ns, patterns->kernels.ns).text);
  finding_show_example(subject, finding, &patterns->small_grids);
  SHOW(finding, "the sizes %s give work to %" PRIu64 " of %" PRIu64 " compute units",
       or_unknown(shape), group_count(&patterns->small_shape, device), device->compute_units);
}

static void leaked_objects(const struct subject *subject, struct finding *finding) {
  if (subject->process->state != STATE_CLOSED)
    return;
  uint64_t leaked = 0;
  for (size_t at = 0; at < MOST_OBJECT_KINDS; at++) {
    const struct object_count *object = &subject->patterns->objects[at];
    if (object->alive < (object->may_be_pooled ? LEAK_BEYOND_CACHES : 1))
      continue;
    leaked += (uint64_t)object->alive;
    SHOW(finding, "%s: %s", object->kind, as_count((uint64_t)object->alive).text);
  }
  OWNED char *count =
      describe_count(leaked, "object or reference was", "objects or references were");
  if (leaked)
    SAY(finding, "%s never released.", count);
}

const struct detector resource_detectors[] = {
    {"repeated-builds", repeated_builds, 0, "Do it once, and keep the program and its kernels."},
    {"allocation-in-loop", allocation_in_loop, 0,
     "Allocate before the loop and reuse the memory, or take it from a pool."},
    {"small-grids", small_grids, MISSING_COMMANDS,
     "Launch more work-groups: split the work finer, batch it, or run such kernels side by side."},
    {"leaked-objects", leaked_objects, MISSING_ANYTHING,
     "Release each when it is done with. That matters where their number grows with the run."},
    {0},
};
