/* Why a process with an OpenCL loader did not load the layer. */
#include "cli/launch/investigate.h"
#include "cli/probe/opencl_probe.h"

bool investigate_platforms(const struct investigation *investigation, const char *who,
                           const char *loader) {
  struct probe_result probe = isolate(opencl_list_devices, loader, PROBE_TIME_LIMIT_S);
  bool none = probe_value(&probe, "path") && !probe_value(&probe, "platform");
  const struct registrations *registrations = &investigation->watch->registrations;
  if (none && !registrations->drivers.count) {
    DIAGNOSE(investigation->diagnoses, NO_DRIVER_REGISTERED, who, registrations->directory);
  } else if (none) {
    struct text problems = {0};
    FOR_EACH (driver, registrations->drivers) {
      OWNED char *problem = driver_problem(driver, PROBE_TIME_LIMIT_S);
      text_separate(&problems, "; ");
      if (problem)
        text_add(&problems, "%s", problem);
      else
        text_add(&problems, "%s names %s, which loads but offers none", driver->origin,
                 driver->library);
    }
    struct diagnosis *diagnosis =
        DIAGNOSE(investigation->diagnoses, DRIVERS_UNUSABLE, who, problems.bytes);
    if (probe.failure)
      diagnosis_add_evidence(diagnosis, "a probe of %s %s", loader, probe.failure);
    free(problems.bytes);
  }
  probe_result_free(&probe);
  return none;
}

bool investigate_opencl(const struct investigation *investigation, const struct sighting *sighting,
                        bool sole) {
  struct diagnoses *diagnoses = investigation->diagnoses;
  const char *loader = sighting->runtimes[API_OPENCL];
  if (!sole && !sighting->driver)
    return false;
  if (investigate_privilege(investigation, sighting))
    return true;
  OWNED char *who = sighting_name(sighting);
  if (investigate_loaders(investigation, sighting, who, false))
    return true;
  if (!loader)
    return false;
  if (investigate_variable(investigation, sighting, API_OPENCL))
    return true;
  if (sole && investigate_platforms(investigation, who, loader))
    return true;
  if (sighting->has_collector[API_OPENCL])
    return DIAGNOSE(diagnoses, COLLECTOR_SILENT, who, COLLECTOR_COULD_NOT_WRITE, "OpenCL");
  return sighting->driver &&
         DIAGNOSE(diagnoses, COLLECTOR_SILENT, who, COLLECTOR_NOT_SEEN, "OpenCL");
}
