#include "cli/launch/counter_names.h"

#include "cli/runtimes/table.h"
#include "counters/amd.h"

/* Only CUPTI knows NVIDIA's names, which all have this after their unit. */
#define NVIDIA_MARK "__"

static bool has_collector_of_counters(const struct investigation *investigation) {
  FOR_EACH_RUNTIME (runtime) {
    if (!runtime->list_counters)
      continue;
    if (investigation->profile && has_recorded(investigation->profile, NULL, runtime))
      return true;
    FOR_EACH (sighting, *investigation->sightings)
      if (sighting->uses[runtime->api].has_collector)
        return true;
  }
  return false;
}

void explain_counter_names(const struct investigation *investigation) {
  const char *list = investigation->settings->values[OPTION_COUNTERS].text;
  char problem[AMD_PROBLEM_SIZE];
  struct amd_table *table =
      list && !has_collector_of_counters(investigation) ? amd_table_open(problem) : NULL;
  if (!table)
    return;
  struct amd_plan plan = {0};
  struct text unknown = {0};
  must(amd_plan_make(table, "", list, &plan) ? &plan : NULL);
  for (const struct amd_choice *choice = plan.choices; choice < plan.choices + plan.count;
       choice++) {
    if (choice->verdict != AMD_UNKNOWN || strstr(choice->name, NVIDIA_MARK))
      continue;
    text_separate(&unknown, ", ");
    text_add(&unknown, "%s (the nearest is %s)", choice->name, or_unknown(choice->nearest));
  }
  if (unknown.length)
    DIAGNOSE(investigation->diagnoses, COUNTER_UNKNOWN, "", unknown.bytes);
  free(unknown.bytes);
  amd_plan_free(&plan);
  amd_table_free(table);
}
