#include "cli/doctor/checks.h"
#include "cli/probe/opencl_probe.h"
#include "cli/probe/opencl_setup.h"

static void check_drivers(struct examination *examination) {
  struct registrations registrations = registered_drivers();
  if (!registrations.drivers.count)
    add_check(examination, "driver", VERDICT_ABSENT,
              "Install your device's driver, or pocl-opencl-icd to run on the CPU.",
              "%s holds no .icd file", registrations.directory);
  FOR_EACH (driver, registrations.drivers) {
    OWNED char *problem = driver_problem(driver, examination->limit_s);
    if (problem)
      add_check(examination, "driver", VERDICT_ERROR,
                "Reinstall that driver, or remove its .icd file.", "%s", problem);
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
  OWNED char *other = capable_system_loader();
  const char *remedy = other ? "Give `gputap run` the option --opencl-loader system."
                             : "Install ocl-icd 2.3.1 or later, or the Khronos loader.";
  add_check(examination, "loader", capable ? VERDICT_OK : VERDICT_ERROR, capable ? NULL : remedy,
            "%s (%s) %s load layers", path, version ? version : "version unknown",
            capable ? "can" : "cannot");
  return capable;
}

static void check_devices(struct examination *examination, const struct probe_result *listing,
                          const char *layer) {
  struct opencl_trial trial = {.loader = OPENCL_LOADER_NAME, .layer = layer};
  FOR_EACH (line, listing->lines) {
    const char *platform = probe_line_value(*line, "platform");
    const char *device = probe_line_value(*line, "device");
    bool has_device = line + 1 < listing->lines.items + listing->lines.count &&
                      probe_line_value(line[1], "device");
    if (platform)
      add_check(examination, "platform", has_device ? VERDICT_OK : VERDICT_WARNING, NULL, "%s%s",
                platform, has_device ? "" : " has no device");
    if (device)
      add_check(examination, "device", VERDICT_OK, NULL, "%s", device);
    if (device && layer)
      check_trial(examination, device, opencl_run_trial, &trial);
    trial.device += device != NULL;
  }
  if (listing->failure)
    add_check(examination, "platform", VERDICT_ERROR,
              "Try each driver alone, with OCL_ICD_VENDORS set to its .icd file.",
              "listing the devices %s", listing->failure);
  else if (probe_value(listing, "path") && !probe_value(listing, "platform"))
    add_check(examination, "platform", VERDICT_ABSENT, NULL, "no driver gives a platform");
}

void examine_opencl(struct examination *examination) {
  struct probe_result listing =
      isolate(opencl_list_devices, OPENCL_LOADER_NAME, examination->limit_s);
  OWNED char *layer = check_collector(examination, API_OPENCL, probe_value(&listing, "platform"));
  check_variable(examination, API_OPENCL, "OPENCL_LAYERS", ":");
  bool capable = check_loader(examination, &listing);
  check_drivers(examination);
  check_device_nodes(examination, "/dev/dri/renderD*");
  check_devices(examination, &listing, capable ? layer : NULL);
  probe_result_free(&listing);
}
