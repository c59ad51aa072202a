/* Findings that come from the totals of all processes. */
#include "analysis/describe.h"
#include "analysis/findings/detector.h"
#include "analysis/occupancy/occupancy.h"
#include "support/short_names.h"

/* More waves may or may not make it faster, so no saving is claimed. */
static void low_occupancy(const struct subject *subject, struct finding *finding) {
  const struct index *kernels = &subject->totals->kernels;
  uint64_t whole = 0;
  FOR_EACH (row, kernels->entries)
    whole += ((const struct row *)*row)->durations.total;
  FOR_EACH (entry, kernels->entries) {
    const struct row *row = *entry;
    struct occupancy_level level = occupancy_main_level(row);
    if (level.total_ns < whole / 10 || level.occupancy.by_design)
      continue;
    struct occupancy occupancy = level.occupancy;
    OWNED char *name = short_kernel_name(row->key.name);
    if (!occupancy.unknown && 2 * occupancy.waves < occupancy.most_waves)
      SHOW(finding, "%s: %s%%, limited by %s. %s", name,
           as_percent(occupancy.waves, occupancy.most_waves).text, or_unknown(occupancy.limited_by),
           occupancy.advice);
  }
  /* It matters only where the kernels take much of the time. */
  const struct time_split *split = &subject->analysis->timing.split;
  finding->is_minor = split->parts[WORK_COMPUTE] < subject->totals->active_ns / 2;
  if (finding->evidence.count)
    SAY(finding, "%s less than half of the waves that a compute unit can hold.",
        plural(finding->evidence.count, "A major kernel can use", "Some major kernels can use"));
}

static void failing_calls(const struct subject *subject, struct finding *finding) {
  uint64_t failed = 0;
  FOR_EACH (entry, subject->totals->failures.entries) {
    const struct failure *failure = *entry;
    if (failure_is_an_answer(failure))
      continue;
    failed += failure->count;
    if (finding->evidence.count < REMEMBERED)
      APPEND(finding->evidence, describe_failure(failure));
  }
  OWNED char *count = describe_count(failed, "call", "calls");
  if (failed)
    SAY(finding, "%s failed.", count);
}

static void deprecated_calls(const struct subject *subject, struct finding *finding) {
  struct map deprecated = {0};
  MAP_FOR_EACH (entry, &subject->analysis->profile->apis)
    FOR_EACH (function, ((const struct api *)entry->value)->functions)
      if (function->traits & GTAP_DEPRECATED)
        map_put(&deprecated, (uintptr_t)function->name, &deprecated);
  FOR_EACH (entry, subject->totals->calls.entries)
    if (map_take(&deprecated, (uintptr_t)((const struct row *)*entry)->key.name))
      strings_add(&finding->evidence, ((const struct row *)*entry)->key.name);
  map_free(&deprecated);
  strings_sort(&finding->evidence);
  OWNED char *count =
      describe_count(finding->evidence.count, "deprecated function", "deprecated functions");
  if (finding->evidence.count)
    SAY(finding, "The program calls %s.", count);
}

const struct detector profile_detectors[] = {
    {"low-occupancy", low_occupancy, ASKS_PROFILE, MISSING_COMMANDS,
     "If it waits on memory, make that change and compare with `gputap diff`. Tuned kernels often "
     "choose this on purpose."},
    {"failing-calls", failing_calls, ASKS_PROFILE, 0,
     "Check what each call returns. `gputap report --calls` lists every call with its result."},
    {"deprecated-calls", deprecated_calls, ASKS_PROFILE | IS_LINT, 0,
     "Use their successors, unless the program has to run on old drivers too."},
    {0},
};
