#include "cli/launch/investigate.h"

#include "analysis/describe.h"
#include "base/files.h"
#include "cli/probe/cuda_probe.h"
#include "cli/probe/executable.h"
#include "cli/probe/opencl_probe.h"
#include "support/tools.h"

enum { MOST_EXPLAINED = 3, MOST_WORDS_INSPECTED = 16 };

char *sighting_name(const struct sighting *sighting) {
  const char *name = sighting->arguments.items[0];
  return sighting->pid ? format_text("process %d (%s)", sighting->pid, base_name(name))
                       : format_text("%s", name);
}

static char *sighting_command(const struct sighting *sighting, const char *prefix) {
  OWNED char *line = redacted_shell_line(&sighting->arguments);
  return format_text("`%s%s`", prefix, line);
}

bool investigate_privilege(const struct investigation *investigation,
                           const struct sighting *sighting) {
  OWNED char *who = sighting_name(sighting);
  OWNED char *as_root = sighting_command(sighting, "sudo gputap run -- ");
  return sighting->privileged &&
         DIAGNOSE(investigation->diagnoses, PRIVILEGED_PROCESS, who, as_root);
}

bool investigate_variable(const struct investigation *investigation,
                          const struct sighting *sighting, enum backend api) {
  OWNED char *who = sighting_name(sighting);
  OWNED char *direct = sighting_command(sighting, "gputap run -- ");
  return sighting->lost_variable[api] &&
         DIAGNOSE(investigation->diagnoses, ENVIRONMENT_LOST, who, direct,
                  collector_specs[api].title, collector_specs[api].variable);
}

static bool drops_variable(const char *word, const char *previous, enum backend api) {
  static const char *const cleaners[] = {"sudo", "doas", "pkexec", "runuser", "su"};
  for (size_t at = 0; at < COUNT_OF(cleaners); at++)
    if (strcmp(base_name(word), cleaners[at]) == 0)
      return true;
  bool names_variable =
      starts_with(word, collector_specs[api].variable) && !strstr(word, collector_specs[api].file);
  return names_variable || (strcmp(base_name(previous), "env") == 0 &&
                            (strcmp(word, "-i") == 0 || strcmp(word, "-") == 0 ||
                             strcmp(word, "--ignore-environment") == 0));
}

/* Returns the names of the libraries that it lacks, or NULL. */
static char *inspect_word(const struct investigation *investigation, size_t position,
                          struct sighting *sighting) {
  sighting->executable = search_path(investigation->command->items[position]);
  if (!sighting->executable)
    return NULL;
  for (size_t at = position; at < investigation->command->count; at++)
    strings_add(&sighting->arguments, investigation->command->items[at]);
  struct executable file = executable_inspect(sighting->executable);
  sighting->privileged = file.privileged;
  executable_free(&file);
  struct dependencies dependencies = executable_dependencies(sighting->executable, !position);
  if (dependencies.found.count)
    sighting_add_library(sighting, investigation->watch, sighting->executable);
  FOR_EACH (path, dependencies.found)
    sighting_add_library(sighting, investigation->watch, *path);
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
static bool inspect_command(const struct investigation *investigation) {
  char *const *words = investigation->command->items;
  struct process_ending ending = investigation->supervision->command.ending;
  bool failed = ending.status || ending.signal;
  bool lost_variable[API_COUNT] = {false};
  for (size_t at = 0; at < MIN(investigation->command->count, MOST_WORDS_INSPECTED); at++) {
    struct sighting sighting = {0};
    memcpy(sighting.lost_variable, lost_variable, sizeof lost_variable);
    OWNED char *missing = inspect_word(investigation, at, &sighting);
    if (missing && failed) {
      OWNED char *quoted = shell_word(sighting.executable);
      DIAGNOSE(investigation->diagnoses, MISSING_LIBRARY, quoted, missing);
      sighting_free(&sighting);
      return true;
    }
    if (sighting_uses(&sighting, API_OPENCL) || sighting_uses(&sighting, API_HSA) ||
        sighting.privileged)
      APPEND(investigation->watch->sightings, sighting);
    else
      sighting_free(&sighting);
    for (enum backend api = 0; api < API_COUNT; api++)
      lost_variable[api] |= drops_variable(words[at], at ? words[at - 1] : "", api);
  }
  return false;
}

/* Ids repeat across namespaces, so the start time tells those processes apart. */
static bool is_file_of(const struct source *source, const struct sighting *sighting) {
  return source->header.pid == (uint32_t)sighting->pid ||
         (source->header.pid == (uint32_t)sighting->own_pid &&
          source->header.process_start == sighting->start_time);
}

/* With no sighting, whether any process has. */
static bool has_recorded(const struct profile *profile, const struct sighting *sighting,
                         enum backend api) {
  FOR_EACH (source, profile->sources)
    if ((!sighting || is_file_of(*source, sighting)) &&
        strcmp((*source)->collector, option_specs[OPTION_APIS].choices[api]) == 0)
      return true;
  return false;
}

/* NVIDIA's OpenCL brings the CUDA driver's library along, and does not start CUDA. */
static bool investigate_cuda(const struct investigation *investigation,
                             const struct sighting *sighting, bool sole) {
  if (sighting->driver || investigation->environment->taken.count ||
      !(sole || sighting->has_nvidia_node))
    return false;
  if (investigate_privilege(investigation, sighting) ||
      investigate_variable(investigation, sighting, API_CUDA))
    return true;
  OWNED char *who = sighting_name(sighting);
  return sighting->has_nvidia_node &&
         DIAGNOSE(investigation->diagnoses, COLLECTOR_SILENT, who,
                  sighting->has_collector[API_CUDA] ? COLLECTOR_COULD_NOT_WRITE
                                                    : COLLECTOR_NOT_SEEN,
                  "CUDA");
}

static bool explain_runtime(const struct investigation *investigation,
                            const struct sighting *sighting, enum backend api, bool sole) {
  OWNED char *who = sighting_name(sighting);
  OWNED char *collector = collector_path(api);
  const struct collector_spec *spec = &collector_specs[api];
  if (!settings_want_api(investigation->settings, api))
    return sole && DIAGNOSE(investigation->diagnoses, API_NOT_CHOSEN, who,
                            option_specs[OPTION_APIS].choices[api]);
  /* Vendors' OpenCL drivers are built on their other runtimes, and the layer has seen that work. */
  if (!collector)
    return (sole || !sighting->has_result_file) && (api == API_OPENCL || !sighting->driver) &&
           DIAGNOSE(investigation->diagnoses, COLLECTOR_NOT_BUILT, who, spec->title, spec->file);
  /* A forked child has its parent's collector and file, which plain writes do not map. */
  if (sighting->has_collector[api] &&
      (sighting->has_result_file ||
       (sighting->forked && has_recorded(investigation->profile, NULL, api))))
    return false;
  if (api == API_HSA)
    return investigate_hsa(investigation, sighting, sole);
  if (api == API_CUDA)
    return investigate_cuda(investigation, sighting, sole);
  return investigate_opencl(investigation, sighting, sole);
}

/* A program's forked workers need no diagnosis each. */
static bool is_same_program(const struct sighting *a, const struct sighting *b) {
  return a->executable && b->executable && strcmp(a->executable, b->executable) == 0;
}

static size_t explain_sightings(const struct investigation *investigation, bool sole) {
  size_t explained = 0;
  const struct sighting *last = NULL;
  FOR_EACH (sighting, investigation->watch->sightings) {
    /* Those from the command's words come last, and only stand in for a missing sample. */
    if (explained >= MOST_EXPLAINED || (explained && !sighting->pid))
      break;
    if (last && is_same_program(last, sighting))
      continue;
    for (enum backend api = 0; api < API_COUNT; api++) {
      if (sighting_uses(sighting, api) && !has_recorded(investigation->profile, sighting, api) &&
          explain_runtime(investigation, sighting, api, sole)) {
        explained++;
        last = sighting;
      }
    }
  }
  return explained;
}

/* One program is named once. Under a job's launcher its ranks all say the same, without ids. */
static void explain_other_loaders(const struct investigation *investigation, bool in_rank) {
  if (!settings_want_api(investigation->settings, API_OPENCL))
    return;
  FOR_EACH (sighting, investigation->watch->sightings) {
    bool has_layer = sighting->has_collector[API_OPENCL] ||
                     (!in_rank && has_recorded(investigation->profile, sighting, API_OPENCL));
    OWNED char *who = in_rank ? format_text("%s", base_name(sighting->arguments.items[0]))
                              : sighting_name(sighting);
    if (sighting->driver && (has_layer || in_rank) &&
        investigate_loaders(investigation, sighting, who, has_layer))
      return;
  }
}

void investigate_rank(const struct investigation *investigation) {
  explain_other_loaders(investigation, true);
}

static bool explain_privileges(const struct investigation *investigation) {
  FOR_EACH (sighting, investigation->watch->sightings)
    if (investigate_privilege(investigation, sighting))
      return true;
  return false;
}

static bool explain_cuda_failure(const struct investigation *investigation,
                                 const struct sighting *sighting) {
  struct probe_result probe =
      isolate(cuda_list_devices, sighting->runtimes[API_CUDA], PROBE_TIME_LIMIT_S);
  const char *error = probe_error(&probe);
  OWNED char *cause = error ? format_text("in a probe of the CUDA driver, %s", error) : NULL;
  if (cause)
    DIAGNOSE(investigation->diagnoses, NO_DEVICE, cause);
  probe_result_free(&probe);
  return cause;
}

static void explain_absence(const struct investigation *investigation) {
  FOR_EACH (sighting, investigation->watch->sightings) {
    if (sighting->runtimes[API_CUDA] && !sighting->runtimes[API_OPENCL] &&
        explain_cuda_failure(investigation, sighting))
      return;
    const char *runtime = NULL;
    for (enum backend api = 0; !runtime && api < API_COUNT; api++)
      runtime = sighting->runtimes[api];
    if (runtime) {
      OWNED char *who = sighting_name(sighting);
      DIAGNOSE(investigation->diagnoses, RUNTIME_NEVER_CALLED, who, runtime);
      return;
    }
  }
  struct diagnosis *diagnosis =
      DIAGNOSE(investigation->diagnoses, NO_GPU_API, investigation->command->items[0]);
  struct probe_result probe = isolate(opencl_list_devices, OPENCL_LOADER_NAME, PROBE_TIME_LIMIT_S);
  if (probe_value(&probe, "path") && !probe_value(&probe, "platform"))
    diagnosis_add_evidence(
        diagnosis,
        "OpenCL has no platform here, so a child that looked for one may have ended at once");
  probe_result_free(&probe);
}

/* Some loaders start the layer even without a driver. Only a probe can then name the file at fault.
 */
static void explain_missing_platform(const struct investigation *investigation) {
  FOR_EACH (source, investigation->profile->sources) {
    FOR_EACH (note, (*source)->notes) {
      if (strcmp(note->name, GTAP_NOTE_RUNTIME) == 0 &&
          strcmp((*source)->collector, "opencl") == 0) {
        OWNED char *who = describe_process((*source)->process);
        investigate_platforms(investigation, who, note->text);
        return;
      }
    }
  }
}

static void explain_injections(const struct investigation *investigation, bool sole) {
  bool used_cuda = false;
  FOR_EACH (sighting, investigation->watch->sightings)
    used_cuda |= sighting->runtimes[API_CUDA] != NULL;
  FOR_EACH (taken, investigation->environment->taken)
    if (used_cuda || sole)
      DIAGNOSE(investigation->diagnoses, INJECTION_TAKEN, taken->name, taken->value);
}

void investigate(const struct investigation *investigation) {
  const struct profile *profile = investigation->profile;
  bool sole = !profile->processes.entries.count && !profile->unwritten.count;
  if (sole && inspect_command(investigation))
    return;
  size_t explained = profile->unwritten.count ? 0 : explain_sightings(investigation, sole);
  explain_other_loaders(investigation, false);
  explain_injections(investigation, sole);
  if (!sole && !profile->platforms.entries.count &&
      !investigation->settings->values[OPTION_PASSTHROUGH].number)
    explain_missing_platform(investigation);
  if (!sole || explained || explain_privileges(investigation))
    return;
  if (investigation->supervision->survivors) {
    OWNED char *count =
        describe_count(investigation->supervision->survivors, "process", "processes");
    OWNED char *inputs = shell_line(&profile->inputs);
    DIAGNOSE(investigation->diagnoses, CHILDREN_REMAIN, count, inputs);
  } else if (!investigation->supervision->command.ending.signal) {
    explain_absence(investigation);
  }
}
