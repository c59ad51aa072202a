/* Why a process with an OpenCL loader did not load the layer. */
#include "base/files.h"
#include "cli/launch/investigate.h"
#include "cli/probe/executable.h"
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

static bool is_same_file(const char *a, const char *b) {
  OWNED char *real_a = realpath(a, NULL);
  OWNED char *real_b = realpath(b, NULL);
  return real_a && real_b && strcmp(real_a, real_b) == 0;
}

static bool comes_from_rpath(const char *program, const char *loader) {
  OWNED char *origin = program ? realpath(program, NULL) : NULL;
  if (!origin)
    return false;
  struct executable file = executable_inspect(origin);
  *(char *)base_name(origin) = '\0';
  bool found = false;
  for (char *rest = file.rpath, *directory; !found && (directory = strsep(&rest, ":"));) {
    const char *token = starts_with(directory, "${ORIGIN}") ? "${ORIGIN}" : "$ORIGIN";
    bool relative = starts_with(directory, token);
    OWNED char *path = format_text("%s%s/" OPENCL_LOADER_NAME, relative ? origin : "",
                                   directory + (relative ? strlen(token) : 0));
    found = is_same_file(path, loader);
  }
  executable_free(&file);
  return found;
}

static void explain_loader(const struct investigation *investigation,
                           const struct sighting *sighting, const char *who) {
  static const char get_one[] = "Get one that can (ocl-icd 2.3.1 or later, or the Khronos loader), "
                                "and run again with --opencl-loader PATH.";
  const char *loader = sighting->runtimes[API_OPENCL];
  OWNED char *capable = investigation->chosen_loader ? must(strdup(investigation->chosen_loader))
                                                     : capable_system_loader();
  OWNED char *quoted = shell_word(capable ? capable : "CAPABLE_LOADER");
  OWNED char *command = redacted_shell_line(investigation->command);
  OWNED char *old = shell_word(loader);
  OWNED char *preload =
      format_text("Have the linker take a capable one first: `LD_PRELOAD=%s gputap run -- %s`. "
                  "Or link the program with -Wl,--enable-new-dtags.",
                  quoted, command);
  OWNED char *replace = format_text(
      "Keep a copy of that file, and put a capable one in its place: `ln -sf %s %s`.", quoted, old);
  OWNED char *choose = format_text("%s can. Run again with --opencl-loader system.", quoted);
  if (comes_from_rpath(sighting->executable, loader))
    DIAGNOSE(investigation->diagnoses, LOADER_BUNDLED, who, loader,
             "The program names that directory in its DT_RPATH", preload);
  else if (!starts_with(base_name(loader), "libOpenCL.so"))
    DIAGNOSE(investigation->diagnoses, LOADER_BUNDLED, who, loader,
             "It is a bundled copy under a name of its own", replace);
  else if (investigation->chosen_loader)
    DIAGNOSE(investigation->diagnoses, LOADER_BUNDLED, who, loader,
             "The program opens it by its path, or sets its own library path", replace);
  else
    DIAGNOSE(investigation->diagnoses, LOADER_WITHOUT_LAYERS, who, loader,
             capable ? choose : get_one);
}

bool investigate_opencl(const struct investigation *investigation, const struct sighting *sighting,
                        bool sole) {
  struct diagnoses *diagnoses = investigation->diagnoses;
  const char *loader = sighting->runtimes[API_OPENCL];
  if (!sole && !sighting->has_driver)
    return false;
  if (investigate_privilege(investigation, sighting))
    return true;
  OWNED char *who = sighting_name(sighting);
  if (!loader_supports_layers(loader)) {
    explain_loader(investigation, sighting, who);
    return true;
  }
  if (investigate_variable(investigation, sighting, API_OPENCL))
    return true;
  if (sole && investigate_platforms(investigation, who, loader))
    return true;
  if (sighting->has_collector[API_OPENCL])
    return DIAGNOSE(diagnoses, COLLECTOR_SILENT, who, COLLECTOR_COULD_NOT_WRITE, "OpenCL");
  return sighting->has_driver &&
         DIAGNOSE(diagnoses, COLLECTOR_SILENT, who, COLLECTOR_NOT_SEEN, "OpenCL");
}
