/* Checks of AMD's and NVIDIA's own runtimes, which are opened by name and need no headers. */
#include "base/environment.h"
#include "base/files.h"
#include "cli/doctor/checks.h"
#include "cli/probe/cuda_probe.h"
#include "cli/probe/hsa_probe.h"

#include <glob.h>
#include <string.h>
#include <unistd.h>

/* Returns whether the runtime started. The probe tells its "path", "version" and any "error". */
static bool check_runtime(struct examination *examination, const struct probe_result *result,
                          bool has_device, const char *remedy) {
  const char *path = probe_value(result, "path");
  const char *error = probe_error(result);
  const char *version = probe_value(result, "version");
  enum verdict verdict = has_device || result->failure ? VERDICT_ERROR : VERDICT_ABSENT;
  if (!path)
    add_check(examination, "runtime", result->failure ? VERDICT_ERROR : VERDICT_ABSENT, NULL, "%s",
              or_unknown(error));
  else if (error)
    add_check(examination, "runtime", verdict, remedy, "%s (%s) does not start: %s", path,
              version ? version : "version unknown", error);
  else
    add_check(examination, "runtime", VERDICT_OK, NULL, "%s (%s)", path,
              version ? version : "version unknown");
  return path && !error;
}

static void check_amd_counters(struct examination *examination) {
  glob_t files = {0};
  glob("/sys/class/drm/card*/device/power_dpm_force_performance_level", 0, NULL, &files);
  if (!files.gl_pathc)
    add_check(examination, "counters", VERDICT_ABSENT, NULL,
              "no AMD device has a performance level");
  for (size_t at = 0; at < files.gl_pathc; at++) {
    OWNED char *level = read_file(files.gl_pathv[at], 64, NULL);
    add_check(examination, "counters", VERDICT_OK, NULL, "%s is %.*s, and you may%s change it",
              files.gl_pathv[at], (int)strcspn(or_unknown(level), "\n"), or_unknown(level),
              eaccess(files.gl_pathv[at], W_OK) ? " not" : "");
  }
  globfree(&files);
}

void examine_hsa(struct examination *examination) {
  struct probe_result runtime = isolate(hsa_list_devices, HSA_RUNTIME_NAME, examination->limit_s);
  OWNED char *tools_library =
      check_collector(examination, API_HSA, probe_value(&runtime, "version"));
  check_variable(examination, API_HSA, "HSA_TOOLS_LIB",
                 strchr(variable_or("HSA_TOOLS_LIB", ""), '"') ? "\"" : " ");
  bool has_driver = access("/sys/module/amdgpu", F_OK) == 0;
  add_check(examination, "driver", has_driver ? VERDICT_OK : VERDICT_ABSENT, NULL,
            "the amdgpu module is%s loaded", has_driver ? "" : " not");
  bool has_device = check_device_nodes(examination, "/dev/kfd");
  if (!has_device)
    add_check(examination, "device node", has_driver ? VERDICT_WARNING : VERDICT_ABSENT,
              has_driver ? "In a container, pass --device /dev/kfd --device /dev/dri." : NULL,
              "there is no /dev/kfd");
  struct hsa_obstacle obstacle = hsa_find_obstacle();
  OWNED char *cause = obstacle.cause;
  OWNED char *remedy = obstacle.remedy;
  OWNED char *advice = format_text("Cause: %s. %s", cause, remedy);
  check_runtime(examination, &runtime, has_device, advice);
  struct hsa_trial trial = {.tools_library = tools_library};
  FOR_EACH (line, runtime.lines) {
    const char *device = probe_line_value(*line, "device");
    if (device)
      add_check(examination, "device", VERDICT_OK, NULL, "%s", device);
    if (device && tools_library)
      check_trial(examination, device, hsa_run_trial, &trial);
    trial.device += device != NULL;
  }
  check_amd_counters(examination);
  probe_result_free(&runtime);
}

static void check_nvidia_counters(struct examination *examination) {
  OWNED char *parameters = read_file("/proc/driver/nvidia/params", 1 << 16, NULL);
  if (!parameters)
    add_check(examination, "counters", VERDICT_ABSENT, NULL,
              "the NVIDIA driver's parameters cannot be read");
  else if (strstr(parameters, "RmProfilingAdminOnly: 1") && geteuid() != 0)
    add_check(examination, "counters", VERDICT_WARNING,
              "Timings work all the same. For counters, load the driver with "
              "NVreg_RestrictProfilingToAdminUsers=0.",
              "hardware counters are for administrators only");
  else
    add_check(examination, "counters", VERDICT_OK, NULL,
              "the driver does not bar you from hardware counters");
}

void examine_cuda(struct examination *examination) {
  struct probe_result runtime = isolate(cuda_list_devices, CUDA_DRIVER_NAME, examination->limit_s);
  OWNED char *bridge = check_collector(examination, API_CUDA, probe_value(&runtime, "device"));
  check_variable(examination, API_CUDA, "CUDA_INJECTION64_PATH", "");
  check_variable(examination, API_CUDA, "NVTX_INJECTION64_PATH", "");
  OWNED char *driver = read_file("/proc/driver/nvidia/version", 256, NULL);
  if (driver)
    add_check(examination, "driver", VERDICT_OK, NULL, "%.*s", (int)strcspn(driver, "\n"), driver);
  else
    add_check(examination, "driver", VERDICT_ABSENT, NULL, "the nvidia module is not loaded");
  bool has_device = check_device_nodes(examination, "/dev/nvidiactl") &&
                    check_device_nodes(examination, "/dev/nvidia[0-9]*");
  if (!has_device)
    add_check(examination, "device node", driver ? VERDICT_WARNING : VERDICT_ABSENT,
              driver ? "In a container, pass --gpus all." : NULL, "there is no /dev/nvidia0");
  check_runtime(examination, &runtime, has_device, "It needs /dev/nvidiactl and a GPU's own node.");
  struct cuda_trial trial = {.bridge = bridge};
  FOR_EACH (line, runtime.lines) {
    const char *device = probe_line_value(*line, "device");
    if (device)
      add_check(examination, "device", VERDICT_OK, NULL, "%s", device);
    if (device && bridge)
      check_trial(examination, device, cuda_run_trial, &trial);
    trial.device += device != NULL;
  }
  check_nvidia_counters(examination);
  probe_result_free(&runtime);
}
