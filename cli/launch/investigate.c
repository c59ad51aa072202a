#include "cli/launch/investigate.h"

#include "analysis/describe.h"
#include "analysis/diagnoses/explain.h"
#include "base/os/paths.h"
#include "cli/launch/command_words.h"
#include "cli/launch/counter_names.h"
#include "cli/launch/surroundings.h"
#include "cli/runtimes/table.h"

enum { MOST_EXPLAINED = 3 };

/* The setting that leaves the runtime out for this process; or NULL. */
static const char *excluding_setting(const struct investigation *investigation,
                                     const struct sighting *sighting, enum backend api) {
  const char *own = sighting_variable(sighting, option_specs[OPTION_APIS].variable);
  uint64_t chosen = 0;
  char problem[OPTION_PROBLEM_SIZE];
  if (!settings_want_api(investigation->settings, api))
    return "--apis";
  bool is_left_out =
      own && option_parse(OPTION_APIS, own, &chosen, problem) && !(chosen >> api & 1);
  return is_left_out ? "the GPUTAP_APIS that it is started with" : NULL;
}

static bool explain_runtime(const struct investigation *investigation,
                            const struct sighting *sighting,
                            const struct runtime_support *runtime) {
  OWNED char *who = sighting_name(sighting);
  OWNED char *collector = collector_path(runtime);
  const char *setting = excluding_setting(investigation, sighting, runtime->api);
  if (setting)
    return investigation->recorded_nothing &&
           DIAGNOSE(investigation->diagnoses, API_NOT_CHOSEN, who, runtime_name(runtime), setting);
  if (!collector)
    return (investigation->recorded_nothing || !sighting->result_files.count) &&
           !sighting_has_other_driver(sighting, runtime->api) &&
           DIAGNOSE(investigation->diagnoses, COLLECTOR_NOT_BUILT, who, runtime->title,
                    runtime->collector);
  /* A forked child has its parent's collector and file, which plain writes do not map. */
  if (sighting->uses[runtime->api].has_collector &&
      (sighting->result_files.count ||
       (sighting->forked && has_recorded(investigation->profile, NULL, runtime))))
    return false;
  struct surroundings own = surroundings_enter(sighting);
  bool is_explained = runtime->explain_silence(investigation, sighting, runtime);
  surroundings_restore(&own);
  return is_explained;
}

/* A program's forked workers need no diagnosis each. */
static bool is_same_program(const struct sighting *a, const struct sighting *b) {
  return a->executable && b->executable && strcmp(a->executable, b->executable) == 0;
}

static size_t explain_sightings(const struct investigation *investigation) {
  size_t explained = 0;
  const struct sighting *last = NULL;
  FOR_EACH (sighting, *investigation->sightings) {
    /* Those from the command's words come last, and only stand in for a missing sample. */
    if (explained >= MOST_EXPLAINED || (explained && !sighting->pid))
      break;
    if (sighting->has_strayed || (last && is_same_program(last, sighting)))
      continue;
    FOR_EACH_RUNTIME (runtime) {
      if (sighting_uses(sighting, runtime->api) &&
          !has_recorded(investigation->profile, sighting, runtime) &&
          explain_runtime(investigation, sighting, runtime)) {
        explained++;
        last = sighting;
      }
    }
  }
  return explained;
}

static bool explain_any_unreachable(const struct investigation *investigation) {
  FOR_EACH (sighting, *investigation->sightings)
    if (explain_unreachable(investigation, sighting))
      return true;
  return false;
}

static bool explain_disuse(const struct investigation *investigation,
                           const struct sighting *sighting) {
  struct surroundings own = surroundings_enter(sighting);
  bool is_explained = false;
  FOR_EACH_RUNTIME (runtime)
    is_explained = is_explained ||
                   (can_stand_in_for(sighting) && sighting->uses[runtime->api].library &&
                    runtime->explain_disuse && runtime->explain_disuse(investigation, sighting));
  surroundings_restore(&own);
  if (is_explained)
    return true;
  OWNED char *who = sighting_name(sighting);
  FOR_EACH_RUNTIME (runtime)
    if (sighting->uses[runtime->api].library)
      return DIAGNOSE(investigation->diagnoses, RUNTIME_NEVER_CALLED, who,
                      sighting->uses[runtime->api].library, LOADER_TRACE_SETTING);
  return false;
}

static void explain_absence(const struct investigation *investigation,
                            const struct finished_run *run) {
  FOR_EACH (sighting, *investigation->sightings)
    if (explain_disuse(investigation, sighting))
      return;
  struct diagnosis *diagnosis =
      DIAGNOSE(investigation->diagnoses, run->watch->is_blind ? NOTHING_TO_SEE_BY : NO_GPU_API,
               run->command->items[0]);
  OWNED char *count = describe_count(run->supervision->survivors.count, "process", "processes");
  if (run->supervision->survivors.count)
    diagnosis_add_evidence(diagnosis, "it left %s running, which gputap did not watch further",
                           count);
  FOR_EACH_RUNTIME (runtime)
    if (runtime->explain_absence)
      runtime->explain_absence(diagnosis);
}

static void explain_gaps(const struct investigation *investigation) {
  FOR_EACH_RUNTIME (runtime)
    if (runtime->explain_gaps && settings_want_api(investigation->settings, runtime->api))
      runtime->explain_gaps(investigation, runtime);
}

static void explain_taken(const struct investigation *investigation,
                          const struct assignment *taken) {
  bool matters = investigation->recorded_nothing;
  FOR_EACH (sighting, *investigation->sightings)
    matters |= sighting_uses(sighting, taken->runtime->api) &&
               !sighting_has_other_driver(sighting, taken->runtime->api);
  if (matters)
    DIAGNOSE(investigation->diagnoses, INJECTION_TAKEN, taken->name, taken->value);
}

/* A rank may well use no GPU, so only strong evidence counts. Without a process's id, all ranks say
 * the same, and the report says it once. */
static void investigate_rank(const struct investigation *investigation,
                             const struct finished_run *run) {
  explain_gaps(investigation);
  if (run->supervision->command.ending.status == STATUS_NOT_FOUND &&
      inspect_command(investigation, run))
    return;
  FOR_EACH (sighting, *investigation->sightings) {
    struct sighting nameless = *sighting;
    nameless.pid = 0;
    FOR_EACH_RUNTIME (runtime) {
      const struct runtime_use *use = &sighting->uses[runtime->api];
      if (use->library && (use->driver || use->has_device_node) && !sighting->result_files.count &&
          !sighting_has_other_driver(sighting, runtime->api) &&
          !investigation->is_taken[runtime->api] &&
          settings_want_api(investigation->settings, runtime->api) &&
          explain_lost_variable(investigation, &nameless, runtime))
        return;
    }
  }
}

void investigate(struct investigation investigation, const struct finished_run *run) {
  const struct profile *profile = investigation.profile;
  investigation.sightings = &run->watch->sightings;
  investigation.supervision = run->supervision;
  FOR_EACH (taken, run->environment->taken)
    investigation.is_taken[taken->runtime->api] = true;
  explain_counter_names(&investigation);
  bool any_strayed = explain_strays(&investigation, run->inner_runs, &run->watch->sightings);
  if (!profile) {
    investigate_rank(&investigation, run);
    return;
  }
  investigation.recorded_nothing =
      !any_from_a_runtime(profile) && !profile->unwritten.count && !any_strayed;
  if (investigation.recorded_nothing && inspect_command(&investigation, run))
    return;
  size_t explained = profile->unwritten.count ? 0 : explain_sightings(&investigation);
  if (any_from_a_runtime(profile) && !profile->platforms.entries.count &&
      inspect_command(&investigation, run))
    return;
  explain_gaps(&investigation);
  FOR_EACH (taken, run->environment->taken)
    explain_taken(&investigation, taken);
  /* A command that was cut off may not have come to its GPU work. */
  const struct outside_causes *causes = &run->supervision->causes;
  struct process_ending ending = run->supervision->command.ending;
  bool was_cut_off =
      ending.signal || (ending.status && (causes->sent_signal || causes->time_limit_ns));
  if (investigation.recorded_nothing && !explained && !explain_any_unreachable(&investigation) &&
      !was_cut_off)
    explain_absence(&investigation, run);
}

/* A cleaner of temporary files may take it from a process that lives long. */
static bool explain_deleted_file(const struct investigation *investigation) {
  FOR_EACH (sighting, *investigation->sightings) {
    FOR_EACH (path, sighting->result_files) {
      OWNED char *who = sighting_name(sighting);
      if (!os_exists(*path))
        return DIAGNOSE(investigation->diagnoses, BLOCK_FILE_GONE, who, *path);
    }
  }
  return false;
}

void investigate_block(struct investigation investigation, const struct watch *watch,
                       const struct recording_environment *environment) {
  investigation.sightings = &watch->sightings;
  investigation.supervision = &(struct supervision){0};
  FOR_EACH (taken, environment->taken)
    investigation.is_taken[taken->runtime->api] = true;
  investigation.recorded_nothing = !any_from_a_runtime(investigation.profile);
  bool explained = explain_deleted_file(&investigation) || explain_sightings(&investigation);
  explain_gaps(&investigation);
  FOR_EACH (taken, environment->taken)
    explain_taken(&investigation, taken);
  if (investigation.recorded_nothing && !explained)
    DIAGNOSE(investigation.diagnoses, BLOCK_WITHOUT_GPU, "");
  FOR_EACH (diagnosis, *investigation.diagnoses)
    if (strstr(diagnosis->remedy, "--opencl-loader"))
      diagnosis_add_evidence(diagnosis,
                             "for blocks, the command is the one that starts Python, such as "
                             "`jupyter lab`; with --paused, only the blocks are recorded");
}
