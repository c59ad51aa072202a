#include "cli/probe/counter_probe.h"

#include "base/files.h"
#include "cli/probe/cuda_probe.h"
#include "counters/amd.h"
#include "counters/cupti_places.h"
#include "counters/nvidia.h"
#include "recorder/libraries.h"

#include <dlfcn.h>

static bool try_cupti(const char *path, void *found) {
  void *library = ends_with(path, "/") ? NULL : dlopen(path, RTLD_LAZY);
  return *(bool *)found = library && nvidia_use(library);
}

static bool load_cupti(FILE *out, const struct counter_query *query) {
  bool found = false;
  if (query->cupti)
    try_cupti(query->cupti, &found);
  else
    cupti_look_around("", try_cupti, &found);
  if (!found)
    probe_tell(out, "error",
               "NVIDIA's counters need the libcupti of CUDA 12.6 or later; name it with --cupti");
  return found;
}

void nvidia_tell_chips(FILE *out, const void *query) {
  int status = !load_cupti(out, query);
  PROFILER_STEP(status, ProfilerHostGetSupportedChips, known, .count = 0);
  for (size_t at = 0; !status && at < known.count; at++)
    probe_tell(out, "known", "%s", known.chips[at]);
  void *driver = dlopen(CUDA_DRIVER_NAME, RTLD_LAZY);
  status = status || !driver || ((int (*)(unsigned))function_at(dlsym(driver, "cuInit")))(0);
  PROFILER_STEP(status, ProfilerInitialize, started, .size = 0);
  for (size_t device = 0; !status; device++) {
    PROFILER_STEP(status, DeviceGetChipName, named, .device = device);
    if (!status)
      probe_tell(out, "present", "%s", named.chip);
  }
}

static void tell_counter(void *out, const char *name, const char *note, const char *description) {
  probe_tell(out, "counter", "%s\t%s\t%s", name, note ? note : "", description ? description : "");
}

void nvidia_tell_counters(FILE *out, const void *context) {
  const struct counter_query *query = context;
  struct nvidia_chip chip = {query->chip, NULL};
  struct nvidia_plan plan = {0};
  if (!load_cupti(out, query))
    return;
  int status =
      query->list ? nvidia_plan(&plan, chip, query->list) : nvidia_list(chip, tell_counter, out);
  if (status)
    probe_tell(out, "error", "CUPTI has no counters for %s (status %d)", chip.name, status);
  for (size_t at = 0; !status && at < plan.count; at++)
    tell_counter(out, plan.names[at], nvidia_unit(&plan, plan.names[at]),
                 nvidia_description(&plan, plan.names[at]));
  if (!status && query->list)
    probe_tell(out, "passes", "%zu", plan.passes);
  if (plan.unknown)
    probe_tell(out, "unknown", "%s", plan.unknown);
  if (plan.unavailable)
    probe_tell(out, "unavailable", "%s", plan.unavailable);
  nvidia_plan_free(&plan);
}

static struct amd_table *open_table(FILE *out) {
  char problem[AMD_PROBLEM_SIZE];
  struct amd_table *table = amd_table_open(problem);
  if (!table)
    probe_tell(out, "error", "%s", problem);
  return table;
}

void amd_tell_chips(FILE *out, const void *query) {
  (void)query;
  struct amd_table *table = open_table(out);
  for (size_t at = 0; table && amd_chip_name(table, at); at++)
    probe_tell(out, "known", "%s", amd_chip_name(table, at));
  if (table)
    amd_table_free(table);
}

static void tell_amd_counter(const struct amd_counter *counter, void *out) {
  tell_counter(out, counter->name, counter->unit, counter->description);
}

static void tell_amd_plan(FILE *out, const struct amd_plan *plan) {
  for (const struct amd_choice *choice = plan->choices; choice < plan->choices + plan->count;
       choice++) {
    OWNED char *pass = format_text("pass %zu", choice->pass);
    if (choice->verdict == AMD_PLANNED)
      tell_counter(out, choice->name, pass, choice->counter->description);
    else if (choice->verdict == AMD_UNKNOWN)
      probe_tell(out, "unknown", "%s (the nearest is %s)", choice->name,
                 or_unknown(choice->nearest));
    else
      probe_tell(out, "unavailable", "%s", choice->name);
  }
  probe_tell(out, "passes", "%zu", plan->passes);
}

void amd_tell_counters(FILE *out, const void *context) {
  const struct counter_query *query = context;
  struct amd_table *table = open_table(out);
  struct amd_plan plan = {0};
  if (!table)
    return;
  if (query->list)
    tell_amd_plan(out, must(amd_plan_make(table, query->chip, query->list, &plan) ? &plan : NULL));
  else
    amd_visit_counters(table, query->chip, tell_amd_counter, out);
  amd_plan_free(&plan);
  amd_table_free(table);
}
