/* Why a process with the HSA runtime did not load the tools library. */
#include "cli/launch/investigate.h"
#include "cli/probe/hsa_probe.h"

#include <unistd.h>

static bool explain_if_unavailable(const struct investigation *investigation, const char *who,
                                   const char *runtime) {
  struct probe_result probe = isolate(hsa_list_devices, runtime, PROBE_TIME_LIMIT_S);
  const char *error = probe_error(&probe);
  /* A runtime that was built for another glibc does not load here, so only the device can tell. */
  bool unavailable =
      error && (probe_value(&probe, "path") || eaccess("/dev/kfd", R_OK | W_OK) != 0);
  if (unavailable) {
    struct hsa_obstacle obstacle = hsa_find_obstacle();
    diagnosis_add_evidence(DIAGNOSE(investigation->diagnoses, HSA_DOES_NOT_START, who,
                                    obstacle.cause, obstacle.remedy),
                           "a probe of %s: %s", runtime, error);
    free(obstacle.cause);
    free(obstacle.remedy);
  }
  probe_result_free(&probe);
  return unavailable;
}

bool investigate_hsa(const struct investigation *investigation, const struct sighting *sighting,
                     bool sole) {
  struct diagnoses *diagnoses = investigation->diagnoses;
  if (!sole && !sighting->has_kfd)
    return false;
  if (investigate_privilege(investigation, sighting) ||
      investigate_variable(investigation, sighting, API_HSA))
    return true;
  OWNED char *who = sighting_name(sighting);
  if (!sighting->has_kfd && explain_if_unavailable(investigation, who, sighting->runtimes[API_HSA]))
    return true;
  if (sighting->has_collector[API_HSA])
    return DIAGNOSE(diagnoses, COLLECTOR_SILENT, who, COLLECTOR_COULD_NOT_WRITE, "HSA");
  if (sighting->has_rocprofiler)
    return DIAGNOSE(diagnoses, TOOLS_SKIPPED, who);
  return sighting->has_kfd && DIAGNOSE(diagnoses, COLLECTOR_SILENT, who, COLLECTOR_NOT_SEEN, "HSA");
}
