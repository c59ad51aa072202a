/* OpenCL, and its checks for the doctor. */
#include "cli/runtimes/opencl/investigation.h"
#include "cli/runtimes/opencl/probes.h"
#include "cli/runtimes/opencl/setup.h"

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
  OWNED char *remedy = capable ? NULL : remedy_for_loader(path);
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
    add_check(examination, "platform", VERDICT_ERROR, how_to_try_each_driver,
              "listing the devices %s", listing->failure);
  else if (probe_value(listing, "path") && !probe_value(listing, "platform"))
    add_check(examination, "platform", VERDICT_ABSENT, NULL, "no driver gives a platform");
}

static void examine(struct examination *examination) {
  struct probe_result listing = list_devices(examination);
  OWNED char *layer = check_collector(examination, probe_value(&listing, "platform"));
  check_variables(examination);
  bool capable = check_loader(examination, &listing);
  capable &= check_opencl_setup(examination, probe_value(&listing, "path"),
                                probe_value(&listing, "platform"));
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
    .registration = &opencl_registration,
    .library = OPENCL_LOADER_NAME,
    .library_files = OPENCL_LOADER_FILES,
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
