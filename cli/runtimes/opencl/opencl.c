/* OpenCL, and its checks for the doctor. */
#include "cli/doctor/system.h"
#include "cli/runtimes/opencl/investigation.h"
#include "cli/runtimes/opencl/loaders.h"
#include "cli/runtimes/opencl/probes.h"
#include "cli/runtimes/opencl/setup.h"

static void check_drivers(struct examination *examination, const char *loader) {
  struct registrations registrations = registered_drivers(loader);
  OWNED char *install = format_text(
      "%sIf your device has no driver, install it, or pocl-opencl-icd to run on the CPU.",
      registrations.advice);
  OWNED char *mend = format_text("%sCorrect or remove that .icd file, or reinstall its driver.",
                                 registrations.advice);
  if (!registrations.directory)
    add_check(examination, "driver", VERDICT_WARNING, NULL,
              "where this loader looks for drivers is not known");
  else if (!registrations.drivers.count)
    add_check(examination, "driver", VERDICT_ABSENT, install, "%s holds no .icd file",
              registrations.directory);
  FOR_EACH (driver, registrations.drivers) {
    OWNED char *problem = driver_problem(driver, examination->limit_s);
    if (problem)
      add_check(examination, "driver", VERDICT_ERROR, mend, "%s", problem);
    else
      add_check(examination, "driver", VERDICT_OK, NULL, "%s names %s", driver->origin,
                driver->library);
  }
  registrations_free(&registrations);
}

/* Returns whether it can load layers. */
static bool check_loader(struct examination *examination, const struct probe_result *listing) {
  const char *path = probe_value(listing, "path");
  const char *version = probe_value(listing, "version");
  if (!path) {
    add_check(examination, "loader", VERDICT_ABSENT, NULL, "%s",
              or_unknown(probe_value(listing, "error")));
    return false;
  }
  bool capable = loader_supports_layers(path);
  OWNED char *remedy = capable ? NULL : loader_remedy();
  add_check(examination, "loader", capable ? VERDICT_OK : VERDICT_ERROR, remedy,
            "%s (%s) %s load layers", path, version ? version : "version unknown",
            capable ? "can" : "cannot");
  return capable;
}

static void check_platforms(struct examination *examination, const struct probe_result *listing,
                            const char *layer) {
  size_t devices = 0;
  FOR_EACH (line, listing->lines) {
    const char *platform = probe_line_value(*line, "platform");
    const char *device = probe_line_value(*line, "device");
    bool has_device = line + 1 < listing->lines.items + listing->lines.count &&
                      probe_line_value(line[1], "device");
    if (platform)
      add_check(examination, "platform", has_device ? VERDICT_OK : VERDICT_WARNING, NULL, "%s%s",
                platform, has_device ? "" : " has no device");
    if (device)
      check_device(examination, device, devices++, layer);
  }
  if (listing->failure)
    add_check(examination, "platform", VERDICT_ERROR,
              "Try each driver alone, with OCL_ICD_VENDORS set to its .icd file.",
              "listing the devices %s", listing->failure);
  else if (probe_value(listing, "path") && !probe_value(listing, "platform"))
    add_check(examination, "platform", VERDICT_ABSENT, NULL, "no driver gives a platform");
}

static void examine(struct examination *examination) {
  struct probe_result listing = list_devices(examination);
  OWNED char *layer = check_collector(examination, probe_value(&listing, "platform"));
  check_variables(examination);
  bool capable = check_loader(examination, &listing);
  check_drivers(examination, probe_value(&listing, "path"));
  check_device_nodes(examination, OPENCL_DEVICE_NODES);
  check_platforms(examination, &listing, capable ? layer : NULL);
  probe_result_free(&listing);
}

const struct runtime_support opencl_support = {
    .api = API_OPENCL,
    .title = "OpenCL",
    .collector = "libgputap_opencl" OS_LIBRARY_SUFFIX,
    .entry_point = "clInitLayer",
    /* ocl-icd cuts the variable after its first entry, and children inherit that. */
    .variables = {{"OPENCL_LAYERS", OS_LIST_SEPARATOR, .others = OTHER_LAYERS_VARIABLE}},
    .unusable_characters = OS_LIST_SEPARATOR,
    .registration = {OPENCL_LAYER_FILE, "OpenCL loaders", loader_reads_layer_file},
    .library = OPENCL_LOADER_NAME,
    .library_prefix = OPENCL_LOADER_PREFIX,
    .is_driver = opencl_is_driver,
    .linking_shows_use = true,
    .list_devices = opencl_list_devices,
    .run_trial = opencl_run_trial,
    .load_driver = opencl_load_driver,
    .examine = examine,
    .explain_silence = opencl_explain_silence,
    .explain_gaps = opencl_explain_gaps,
    .explain_absence = opencl_explain_absence,
};
