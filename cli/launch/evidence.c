#include "cli/launch/evidence.h"

#include "base/os/paths.h"
#include "support/quoting.h"

/* Ids repeat across namespaces, so the start time tells those processes apart. */
static bool is_file_of(const struct source *source, const struct sighting *sighting) {
  return source->header.pid == sighting->pid ||
         (source->header.pid == sighting->own_pid &&
          source->header.process_start == sighting->start_time);
}

bool has_recorded(const struct profile *profile, const struct sighting *sighting,
                  const struct runtime_support *runtime) {
  FOR_EACH (source, profile->sources)
    if ((!sighting || is_file_of(*source, sighting)) &&
        strcmp((*source)->collector, runtime_name(runtime)) == 0)
      return true;
  return false;
}

bool may_have_failed(const struct investigation *investigation, const struct sighting *sighting) {
  FOR_EACH (ended, investigation->supervision->descendants)
    if (ended->pid == sighting->pid && !ended->ending.status)
      return false;
  return investigation->supervision->command.ending.status;
}

const struct sighting *sighting_of(const struct investigation *investigation,
                                   const struct source *source) {
  FOR_EACH (sighting, *investigation->sightings) {
    OWNED char *program = sighting->pid ? NULL : os_real_path(sighting->executable);
    if (program ? source->executable && strcmp(program, source->executable) == 0
                : is_file_of(source, sighting))
      return sighting;
  }
  return NULL;
}

static char *sighting_command(const struct sighting *sighting, const char *prefix) {
  OWNED char *line = redacted_shell_line(&sighting->arguments);
  return format_text("`%s%s`", prefix, line);
}

bool explain_unreachable(const struct investigation *investigation,
                         const struct sighting *sighting) {
  OWNED char *who = sighting_name(sighting);
  if (sighting->has_32_bits)
    return DIAGNOSE(investigation->diagnoses, PROGRAM_OF_32_BITS, who);
  OWNED char *as_root = sighting_command(sighting, "sudo gputap run -- ");
  return sighting->privileged &&
         DIAGNOSE(investigation->diagnoses, PRIVILEGED_PROCESS, who, as_root);
}

bool explain_lost_variable(const struct investigation *investigation,
                           const struct sighting *sighting, const struct runtime_support *runtime) {
  OWNED char *who = sighting_name(sighting);
  OWNED char *direct = sighting_command(sighting, "gputap run -- ");
  return sighting->uses[runtime->api].lost_variable &&
         DIAGNOSE(investigation->diagnoses, ENVIRONMENT_LOST, who, direct, runtime->title,
                  runtime->variables[0].name,
                  BY_SYSTEM("sudo, `env -i` and scripts that set the variable all drop it.",
                            "Scripts that set the variable, or clear the environment, drop it."));
}

bool explain_silent_collector(const struct investigation *investigation,
                              const struct sighting *sighting,
                              const struct runtime_support *runtime) {
  OWNED char *who = sighting_name(sighting);
  const char *output = sighting_variable(sighting, option_specs[OPTION_OUTPUT].variable);
  return DIAGNOSE(investigation->diagnoses,
                  sighting->uses[runtime->api].has_collector ? COLLECTOR_WROTE_NOTHING
                                                             : COLLECTOR_SILENT,
                  who, runtime->title, output ? output : DEFAULT_OUTPUT);
}
