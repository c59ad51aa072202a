#include "cli/launch/investigate.h"

#include "analysis/describe.h"
#include "base/files.h"
#include "cli/launch/executable.h"
#include "cli/runtimes/table.h"
#include "support/tools.h"

enum { MOST_EXPLAINED = 3, MOST_WORDS_INSPECTED = 16 };

static bool drops_variable(const char *word, const char *previous,
                           const struct runtime_support *runtime) {
  static const char *const cleaners[] = {"sudo", "doas", "pkexec", "runuser", "su"};
  for (size_t at = 0; at < COUNT_OF(cleaners); at++)
    if (strcmp(base_name(word), cleaners[at]) == 0)
      return true;
  bool names_variable =
      starts_with(word, runtime->variables[0].name) && !strstr(word, runtime->collector);
  return names_variable || (strcmp(base_name(previous), "env") == 0 &&
                            (strcmp(word, "-i") == 0 || strcmp(word, "-") == 0 ||
                             strcmp(word, "--ignore-environment") == 0));
}

/* Returns the names of the libraries that it lacks, or NULL. */
static char *inspect_word(const struct finished_run *run, size_t position,
                          struct sighting *sighting) {
  sighting->executable = search_path(run->command->items[position]);
  if (!sighting->executable)
    return NULL;
  for (size_t at = position; at < run->command->count; at++)
    strings_add(&sighting->arguments, run->command->items[at]);
  struct executable file = executable_inspect(sighting->executable);
  sighting->privileged = file.privileged;
  executable_free(&file);
  struct dependencies dependencies = executable_dependencies(sighting->executable, !position);
  if (dependencies.found.count)
    watch_add_library(run->watch, sighting, sighting->executable);
  FOR_EACH (path, dependencies.found)
    watch_add_library(run->watch, sighting, *path);
  struct text missing = {0};
  FOR_EACH (name, dependencies.missing) {
    text_separate(&missing, ", ");
    text_add(&missing, "%s", *name);
  }
  dependencies_free(&dependencies);
  return missing.bytes;
}

/* A process can live too briefly to be sampled. Its file still says what it links, and behind a
 * wrapper such as `env` or `time` that file is a later word of the command. */
static bool inspect_command(const struct investigation *investigation,
                            const struct finished_run *run) {
  char *const *words = run->command->items;
  struct process_ending ending = run->supervision->command.ending;
  bool failed = ending.status || ending.signal;
  bool lost_variable[API_COUNT] = {false};
  for (size_t at = 0; at < MIN(run->command->count, MOST_WORDS_INSPECTED); at++) {
    struct sighting sighting = {0};
    OWNED char *missing = inspect_word(run, at, &sighting);
    if (missing && failed) {
      OWNED char *quoted = shell_word(sighting.executable);
      DIAGNOSE(investigation->diagnoses, MISSING_LIBRARY, quoted, missing);
      sighting_free(&sighting);
      return true;
    }
    bool is_of_interest = sighting.privileged;
    FOR_EACH_RUNTIME (runtime) {
      is_of_interest |= runtime->linking_shows_use && sighting_uses(&sighting, runtime->api);
      sighting.uses[runtime->api].lost_variable = lost_variable[runtime->api];
      lost_variable[runtime->api] |= drops_variable(words[at], at ? words[at - 1] : "", runtime);
    }
    if (is_of_interest)
      APPEND(run->watch->sightings, sighting);
    else
      sighting_free(&sighting);
  }
  return false;
}

static bool explain_runtime(const struct investigation *investigation,
                            const struct sighting *sighting,
                            const struct runtime_support *runtime) {
  OWNED char *who = sighting_name(sighting);
  OWNED char *collector = collector_path(runtime);
  if (!settings_want_api(investigation->settings, runtime->api))
    return investigation->recorded_nothing &&
           DIAGNOSE(investigation->diagnoses, API_NOT_CHOSEN, who, runtime_name(runtime));
  if (!collector)
    return (investigation->recorded_nothing || !sighting->has_result_file) &&
           !sighting_has_other_driver(sighting, runtime->api) &&
           DIAGNOSE(investigation->diagnoses, COLLECTOR_NOT_BUILT, who, runtime->title,
                    runtime->collector);
  /* A forked child has its parent's collector and file, which plain writes do not map. */
  if (sighting->uses[runtime->api].has_collector &&
      (sighting->has_result_file ||
       (sighting->forked && has_recorded(investigation->profile, NULL, runtime))))
    return false;
  return runtime->explain_silence(investigation, sighting, runtime);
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
    if (last && is_same_program(last, sighting))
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

static bool explain_privileges(const struct investigation *investigation) {
  FOR_EACH (sighting, *investigation->sightings)
    if (explain_privilege(investigation, sighting))
      return true;
  return false;
}

static bool explain_disuse(const struct investigation *investigation,
                           const struct sighting *sighting) {
  FOR_EACH_RUNTIME (runtime)
    if (sighting->uses[runtime->api].library && runtime->explain_disuse &&
        runtime->explain_disuse(investigation, sighting))
      return true;
  OWNED char *who = sighting_name(sighting);
  FOR_EACH_RUNTIME (runtime)
    if (sighting->uses[runtime->api].library)
      return DIAGNOSE(investigation->diagnoses, RUNTIME_NEVER_CALLED, who,
                      sighting->uses[runtime->api].library);
  return false;
}

static void explain_absence(const struct investigation *investigation, const char *program) {
  FOR_EACH (sighting, *investigation->sightings)
    if (explain_disuse(investigation, sighting))
      return;
  struct diagnosis *diagnosis = DIAGNOSE(investigation->diagnoses, NO_GPU_API, program);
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
    matters |= sighting_uses(sighting, taken->runtime->api);
  if (matters)
    DIAGNOSE(investigation->diagnoses, INJECTION_TAKEN, taken->name, taken->value);
}

void investigate(struct investigation investigation, const struct finished_run *run) {
  const struct profile *profile = investigation.profile;
  investigation.sightings = &run->watch->sightings;
  if (!profile) {
    explain_gaps(&investigation);
    return;
  }
  FOR_EACH (taken, run->environment->taken)
    investigation.is_taken[taken->runtime->api] = true;
  investigation.recorded_nothing = !profile->processes.entries.count && !profile->unwritten.count;
  if (investigation.recorded_nothing && inspect_command(&investigation, run))
    return;
  size_t explained = profile->unwritten.count ? 0 : explain_sightings(&investigation);
  explain_gaps(&investigation);
  FOR_EACH (taken, run->environment->taken)
    explain_taken(&investigation, taken);
  if (!investigation.recorded_nothing || explained || explain_privileges(&investigation))
    return;
  if (run->supervision->survivors) {
    OWNED char *count = describe_count(run->supervision->survivors, "process", "processes");
    OWNED char *inputs = shell_line(&profile->inputs);
    DIAGNOSE(investigation.diagnoses, CHILDREN_REMAIN, count, inputs);
  } else if (!run->supervision->command.ending.signal) {
    explain_absence(&investigation, run->command->items[0]);
  }
}
