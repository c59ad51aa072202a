#include "cli/runtimes/opencl/investigation.h"

#include "analysis/describe.h"
#include "base/files.h"
#include "cli/launch/surroundings.h"
#include "cli/runtimes/opencl/linux/loaders.h"
#include "cli/runtimes/opencl/linux/setup.h"
#include "cli/runtimes/opencl/probes.h"

static struct probe_result list_platforms(const char *loader) {
  return RUN_PROBE(PROBE_TIME_LIMIT_S, "devices", "opencl", loader);
}

static bool has_no_platform(const struct probe_result *probe) {
  return probe_value(probe, "path") && !probe_value(probe, "platform");
}

static char *describe_problems(const struct registrations *registrations) {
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
  return text_take(&problems);
}

/* A command may have hundreds of processes that a probe cannot tell apart. */
static bool is_first_of_its_kind(const struct sighting *sighting, const char *loader) {
  static struct map kinds;
  const char *directory = or_unknown(sighting->directory);
  uint64_t key = map_hash(map_hash(0, loader, strlen(loader)), directory, strlen(directory));
  FOR_EACH (entry, sighting->variables)
    key = map_hash(key, *entry, strlen(*entry));
  return !map_get(&kinds, key) && map_put(&kinds, key, &kinds);
}

/* In the surroundings of that process. */
static bool explain_platforms(const struct investigation *investigation,
                              const struct sighting *sighting, const char *who,
                              const char *loader) {
  if (!can_stand_in_for(sighting))
    return false;
  struct probe_result probe = list_platforms(loader);
  bool none = has_no_platform(&probe);
  struct registrations registrations = registered_drivers(loader);
  /* A process that had a driver found it by variables that it set itself. */
  none &= registrations.drivers.count || !sighting->uses[API_OPENCL].driver;
  if (none) {
    OWNED char *problems = describe_problems(&registrations);
    enum situation situation = registrations.drivers.count ? DRIVERS_UNUSABLE
                               : registrations.directory   ? NO_DRIVER_REGISTERED
                                                           : DRIVERS_UNKNOWN;
    struct diagnosis *diagnosis =
        DIAGNOSE(investigation->diagnoses, situation, who, loader,
                 *problems ? problems : or_unknown(registrations.directory), registrations.advice);
    if (probe.failure)
      diagnosis_add_evidence(diagnosis, "a probe of %s %s", loader, probe.failure);
  }
  registrations_free(&registrations);
  probe_result_free(&probe);
  return none;
}

bool opencl_explain_silence(const struct investigation *investigation,
                            const struct sighting *sighting,
                            const struct runtime_support *runtime) {
  const struct runtime_use *use = &sighting->uses[API_OPENCL];
  OWNED char *who = sighting_name(sighting);
  /* Beside one that was recorded, a process without a platform matters only if the run failed. */
  if (!investigation->recorded_nothing && !use->driver)
    return has_recorded(investigation->profile, NULL, runtime) &&
           may_have_failed(investigation, sighting) &&
           is_first_of_its_kind(sighting, use->library) &&
           explain_platforms(investigation, sighting, who, use->library);
  if (explain_unreachable(investigation, sighting) ||
      explain_loaders(investigation, sighting, who, false))
    return true;
  if (!use->library)
    return false;
  if (explain_lost_variable(investigation, sighting, runtime))
    return true;
  if (investigation->recorded_nothing &&
      explain_platforms(investigation, sighting, who, use->library))
    return true;
  return (use->has_collector || use->driver) &&
         explain_silent_collector(investigation, sighting, runtime);
}

/* One program is named once. Under a job's launcher its ranks all say the same, without ids. */
static void explain_other_loaders(const struct investigation *investigation,
                                  const struct runtime_support *runtime) {
  bool in_rank = !investigation->profile;
  FOR_EACH (sighting, *investigation->sightings) {
    const struct runtime_use *use = &sighting->uses[API_OPENCL];
    bool has_layer =
        use->has_collector || (!in_rank && has_recorded(investigation->profile, sighting, runtime));
    OWNED char *who = in_rank ? format_text("%s", base_name(sighting->arguments.items[0]))
                              : sighting_name(sighting);
    if (use->driver && (has_layer || in_rank) &&
        explain_loaders(investigation, sighting, who, has_layer))
      return;
  }
}

/* Some loaders start the layer even without a driver. Only a probe can then name the file at fault,
 * and only if the process's variables are known. */
static void explain_missing_platform(const struct investigation *investigation) {
  FOR_EACH (source, investigation->profile->sources) {
    const struct sighting *sighting =
        is_from(*source, "opencl") ? sighting_of(investigation, *source) : NULL;
    FOR_EACH (note, (*source)->notes) {
      if (!sighting || strcmp(note->name, GTAP_NOTE_RUNTIME) != 0)
        continue;
      OWNED char *who = describe_process((*source)->process);
      struct surroundings own = surroundings_enter(sighting);
      explain_platforms(investigation, sighting, who, note->text);
      surroundings_restore(&own);
      return;
    }
  }
}

void opencl_explain_gaps(const struct investigation *investigation,
                         const struct runtime_support *runtime) {
  explain_other_loaders(investigation, runtime);
  if (investigation->profile && !investigation->profile->platforms.entries.count &&
      !investigation->settings->values[OPTION_PASSTHROUGH].number)
    explain_missing_platform(investigation);
}

void opencl_explain_absence(struct diagnosis *diagnosis) {
  struct probe_result probe = list_platforms(OPENCL_LOADER_NAME);
  if (has_no_platform(&probe))
    diagnosis_add_evidence(diagnosis, "OpenCL has no platform here, with gputap's own variables, "
                                      "so a child that looked for one may have ended at once");
  probe_result_free(&probe);
}
