#include "cli/launch/command_words.h"

#include "cli/launch/windows/dlls.h"
#include "cli/launch/windows/search.h"
#include "support/exceptions.h"

static uint32_t status_of(const struct supervision *supervision, uint32_t pid) {
  FOR_EACH (ended, supervision->descendants)
    if (ended->pid == pid)
      return (uint32_t)ended->ending.status;
  return pid == supervision->command.pid ? (uint32_t)supervision->command.ending.status : 0;
}

static bool has_fault(const struct needed_dlls *dlls) {
  return dlls->missing.count || dlls->unusable.count;
}

static void explain_start(struct diagnoses *diagnoses, const char *program, uint32_t status,
                          const struct needed_dlls *dlls) {
  OWNED char *missing = strings_join(&dlls->missing, ", ");
  OWNED char *cause = describe_exit_code(status);
  OWNED char *who =
      format_text("%s%s", program, dlls->unusable.count ? "" : ", or a program that it started,");
  bool lacks_loader = false;
  FOR_EACH (name, dlls->missing)
    lacks_loader |= library_is_one_of(OPENCL_LOADER_FILES, *name);
  struct diagnosis *diagnosis =
      *missing ? DIAGNOSE(diagnoses, MISSING_DLL, program, missing,
                          lacks_loader ? "OpenCL.dll comes with a graphics driver, so install one. "
                                       : "")
               : DIAGNOSE(diagnoses, UNUSABLE_DLL, who, cause);
  FOR_EACH (path, dlls->unusable)
    diagnosis_add_evidence(diagnosis, "%s is damaged, or for another processor", *path);
  FOR_EACH (path, dlls->found)
    if (!*missing && library_is_one_of(OPENCL_LOADER_FILES, *path))
      diagnosis_add_evidence(diagnosis, "its OpenCL loader is %s; an old one lacks newer functions",
                             *path);
}

/* A child that fails to start can be gone before it is seen, and its parent passes its status on.
 * Behind a wrapper such as `cmd /c`, it is a later word of the command. */
static bool explain_later_word(struct diagnoses *diagnoses, const struct strings *command,
                               uint32_t status) {
  bool is_explained = false;
  for (size_t at = 1; at < command->count && !is_explained; at++) {
    OWNED char *path = program_find(command->items[at]);
    struct needed_dlls dlls = path ? needed_dlls_find(path) : (struct needed_dlls){0};
    is_explained = has_fault(&dlls);
    if (is_explained)
      explain_start(diagnoses, path, status, &dlls);
    needed_dlls_free(&dlls);
  }
  return is_explained;
}

static bool explain_hip(struct diagnoses *diagnoses, const struct sighting *sighting) {
  OWNED char *who = sighting_name(sighting);
  FOR_EACH (path, sighting->libraries)
    if (library_is_one_of("amdhip64*.dll", *path))
      return DIAGNOSE(diagnoses, HIP_ON_WINDOWS, who);
  return false;
}

static bool is_known(const struct sighting *sighting, const char *library) {
  FOR_EACH (path, sighting->libraries)
    if (_stricmp(*path, library) == 0)
      return true;
  return false;
}

static bool inspect(const struct investigation *investigation, const struct finished_run *run,
                    struct sighting *sighting) {
  uint32_t status = status_of(investigation->supervision, sighting->pid);
  struct needed_dlls dlls = needed_dlls_find(sighting->executable);
  FOR_EACH (path, dlls.found)
    if (!is_known(sighting, *path))
      watch_add_library(run->watch, sighting, *path);
  if (is_loader_code(status) &&
      (has_fault(&dlls) || !explain_later_word(investigation->diagnoses, run->command, status)))
    explain_start(investigation->diagnoses, sighting->executable, status, &dlls);
  needed_dlls_free(&dlls);
  return is_loader_code(status) || explain_hip(investigation->diagnoses, sighting);
}

/* Latest first, since a parent often exits with its child's status. */
bool inspect_command(const struct investigation *investigation, const struct finished_run *run) {
  for (size_t at = run->watch->sightings.count; at-- > 0;)
    if (inspect(investigation, run, &run->watch->sightings.items[at]))
      return true;
  return false;
}
