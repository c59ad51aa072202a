#include "cli/runtimes/opencl/investigation.h"

#include "base/os/paths.h"
#include "cli/runtimes/opencl/windows/setup.h"

#define DRIVER_FILES                                                                               \
  "amdocl*.dll,nvopencl*.dll,igdrcl*.dll,intelocl*.dll,intelopencl*.dll,openclon12.dll,pocl.dll"

bool opencl_is_driver(const char *path) {
  return library_is_one_of(DRIVER_FILES, path);
}

/* Nothing is held against a loader that cannot be read. */
static const char *loader_without_layers(const struct sighting *sighting) {
  FOR_EACH (path, sighting->libraries)
    if (library_is_one_of(OPENCL_LOADER_FILES, *path) && os_may(MAY_READ, *path) &&
        !loader_supports_layers(*path))
      return *path;
  return NULL;
}

static bool explain_loader(const struct investigation *investigation,
                           const struct sighting *sighting, enum situation situation) {
  const char *loader = loader_without_layers(sighting);
  OWNED char *who = sighting_name(sighting);
  OWNED char *remedy = loader ? remedy_for_loader(loader) : NULL;
  return loader && DIAGNOSE(investigation->diagnoses, situation, who, loader, remedy, "");
}

bool opencl_explain_silence(const struct investigation *investigation,
                            const struct sighting *sighting,
                            const struct runtime_support *runtime) {
  const struct runtime_use *use = &sighting->uses[API_OPENCL];
  OWNED char *who = sighting_name(sighting);
  if (!investigation->recorded_nothing && !use->driver)
    return false;
  if (explain_unreachable(investigation, sighting))
    return true;
  bool needs_variable = !use->has_collector && !layer_is_registered(runtime);
  bool is_explained = explain_loader(investigation, sighting, LOADER_WITHOUT_LAYERS);
  if (needs_variable && sighting->is_elevated)
    return DIAGNOSE(investigation->diagnoses, ELEVATED_PROCESS, who);
  if (is_explained || (needs_variable && explain_lost_variable(investigation, sighting, runtime)))
    return true;
  if (!use->library && !use->has_collector)
    return DIAGNOSE(investigation->diagnoses, LOADER_BYPASSED, who, use->driver,
                    "It may have an old loader built in. Build it to call OpenCL.dll instead.");
  return (use->has_collector || use->driver) &&
         explain_silent_collector(investigation, sighting, runtime);
}

void opencl_explain_gaps(const struct investigation *investigation,
                         const struct runtime_support *runtime) {
  FOR_EACH (sighting, *investigation->sightings)
    if (investigation->profile && has_recorded(investigation->profile, sighting, runtime) &&
        explain_loader(investigation, sighting, SECOND_LOADER_WITHOUT_LAYERS))
      return;
}

void opencl_explain_absence(struct diagnosis *diagnosis) {
  (void)diagnosis;
}
