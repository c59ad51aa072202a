#include "cli/runtimes/opencl/windows/setup.h"

#include "base/files.h"
#include "base/os/paths.h"
#include "base/os/windows/security.h"
#include "cli/launch/windows/dlls.h"
#include "cli/runtimes/opencl/probes.h"
#include "cli/windows/registry.h"
#include "merge/diagnosis.h"

enum { LARGEST_LOADER = 64 << 20 };

const struct registration_file opencl_registration = {.path = "SOFTWARE\\Khronos\\OpenCL\\Layers",
                                                      .readers = "OpenCL loaders"};
const char how_to_try_each_driver[] =
    "With OCL_ICD_ENABLE_TRACE=1, an OpenCL program shows which driver the loader had come to.";

/* A loader that has layers has to name their variable. */
bool loader_supports_layers(const char *path) {
  size_t length = 0;
  OWNED char *image = read_file(path, LARGEST_LOADER, &length);
  return image && memmem(image, length, "OPENCL_LAYERS", sizeof "OPENCL_LAYERS");
}

char *remedy_for_loader(const char *path) {
  OWNED char *system = path_in_system(OPENCL_LOADER_NAME, false);
  bool is_system = _stricmp(path, system) == 0;
  if (!is_system && loader_supports_layers(system))
    return format_text(
        "It is used in place of %s, which can. Back it up, and then copy that file over it.",
        system);
  return format_text("%s a newer OpenCL.dll %s. Khronos publishes one with its OpenCL SDK.",
                     is_system ? "Update the graphics driver, which installs that file. Or put"
                               : "Back it up, and put",
                     is_system ? "beside the program" : "in its place");
}

void loader_prepare(const char *loader) {
  (void)loader;
}

bool layer_is_registered(const struct runtime_support *opencl) {
  struct strings layers = {0};
  bool is_registered = false;
  registry_names(opencl_registration.path, false, &layers);
  FOR_EACH (layer, layers)
    is_registered |= is_collector(os_use_slashes(*layer), opencl) && os_exists(*layer);
  strings_free(&layers);
  return is_registered;
}

static bool check_prompt(struct examination *examination, bool has_platform) {
  if (!is_elevated(GetCurrentProcess())) {
    add_check(examination, "prompt", VERDICT_OK, NULL,
              "it is not elevated, so OPENCL_LAYERS counts");
    return true;
  }
  bool is_registered = layer_is_registered(examination->runtime);
  if (is_registered)
    add_check(
        examination, "prompt", VERDICT_OK, NULL,
        "it is elevated, so the loader ignores OPENCL_LAYERS, and finds gputap in the registry");
  else
    add_check(examination, "prompt", has_platform ? VERDICT_ERROR : VERDICT_WARNING,
              situations[ELEVATED_PROCESS].remedy,
              "it is elevated, so the loader ignores OPENCL_LAYERS");
  return is_registered;
}

bool check_opencl_setup(struct examination *examination, const char *loader, bool has_platform) {
  struct strings drivers = {0};
  registry_names(VENDORS_KEY, true, &drivers);
  FOR_EACH (driver, drivers)
    check_driver(examination, &(struct registration){"HKLM\\" VENDORS_KEY, *driver},
                 "Install that driver again, or remove its entry with regedit.");
  strings_free(&drivers);
  if (!has_platform)
    add_check(
        examination, "driver", VERDICT_ABSENT,
        "Install the graphics driver from your GPU's maker, or Intel's OpenCL runtime for CPUs.",
        "%s", loader ? "the loader finds none that works" : "none has installed a loader");
  return check_prompt(examination, has_platform);
}
