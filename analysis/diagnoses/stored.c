/* The diagnoses that launchers stored, less those that the profile has since disproved. */
#include "analysis/describe.h"
#include "analysis/diagnoses/explain.h"
#include "support/quoting.h"

struct since {
  struct map files;         /* by the start of their ids */
  struct map recorded_runs; /* by their interned ids */
};

static bool has_code(const struct diagnosis *diagnosis, enum situation situation) {
  return strcmp(diagnosis->code, situations[situation].code) == 0;
}

static uint64_t living_survivors(const struct source *launcher) {
  uint64_t count = 0;
  FOR_EACH (survivor, launcher->survivors)
    count += survivor->life == LIFE_RUNNING;
  return count;
}

static void add_those_of(const struct explanation *explanation, const struct since *since,
                         const struct source *launcher) {
  bool has_records =
      launcher->is_launcher && map_get(&since->recorded_runs, (uintptr_t)launcher->run);
  /* A daemon that the command left behind matters only while nothing else explains the run. */
  uint64_t awaited = has_records ? 0 : living_survivors(launcher);
  FOR_EACH (stored, launcher->diagnoses) {
    bool claims_nothing_happened = has_code(stored, NO_GPU_API) || has_code(stored, STILL_RUNNING);
    if ((claims_nothing_happened && (has_records || awaited)) ||
        map_get(&since->files, stored->awaited_file))
      continue;
    OWNED char *evidence = diagnosis_join_evidence(stored);
    diagnoses_add_stored(explanation->diagnoses, stored->code, stored->message, stored->remedy,
                         evidence);
  }
  if (!awaited || diagnoses_include(explanation->diagnoses, CHILDREN_REMAIN))
    return;
  OWNED char *count = describe_count(awaited, "process", "processes");
  OWNED char *inputs = shell_line(&explanation->profile->inputs);
  DIAGNOSE(explanation->diagnoses, CHILDREN_REMAIN, count, inputs);
}

void explain_as_stored(const struct explanation *explanation) {
  struct since since = {0};
  FOR_EACH (source, explanation->profile->sources) {
    map_put(&since.files, source_short_id(*source), *source);
    if (is_from_a_runtime(*source))
      map_put(&since.recorded_runs, (uintptr_t)(*source)->run, *source);
  }
  FOR_EACH (source, explanation->profile->sources)
    if ((*source)->diagnoses.count || (*source)->survivors.count)
      add_those_of(explanation, &since, *source);
  map_free(&since.files);
  map_free(&since.recorded_runs);
}
