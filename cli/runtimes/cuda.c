/* CUDA: its probes, its checks for the doctor, and why a process did not load the bridge. */
#include "base/files.h"
#include "base/os/libraries.h"
#include "base/os/names.h"
#include "cli/launch/evidence.h"
#include "cli/runtimes/device_monitor.h"
#include "cli/runtimes/nvidia_driver.h"
#include "counters/cupti_places.h"
#include "counters/nvidia.h"

#define CALL(name, ...) ((int (*)(__VA_ARGS__))os_library_function(library, #name))

static void *start(FILE *out, const char *driver) {
  void *library = probe_open(out, driver);
  int version = 0;
  if (!library)
    return NULL;
  if (!CALL(cuDriverGetVersion, int *)(&version))
    probe_tell(out, "version", "CUDA %d.%d", version / 1000, version % 1000 / 10);
  int status = CALL(cuInit, unsigned)(0);
  if (status)
    probe_tell(out, "error", "cuInit returned %d", status);
  return status ? NULL : library;
}

static void tell_devices(FILE *out, const char *driver) {
  void *library = start(out, driver);
  int count = 0;
  if (library)
    CALL(cuDeviceGetCount, int *)(&count);
  for (int device = 0; device < count; device++) {
    char name[256] = "unknown";
    CALL(cuDeviceGetName, char *, int, int)(name, (int)sizeof name - 1, device);
    probe_tell(out, "device", "%s", name);
  }
}

/* Fills some device memory. */
static void run_trial(FILE *out, size_t device) {
  void *library = start(out, CUDA_DRIVER_NAME);
  void *context = NULL;
  uint64_t memory = 0;
  int status = 0;
  if (library &&
      ((status = CALL(cuDevicePrimaryCtxRetain, void **, int)(&context, (int)device)) ||
       (status = CALL(cuCtxSetCurrent, void *)(context)) ||
       (status = CALL(cuMemAlloc_v2, uint64_t *, size_t)(&memory, 4096)) ||
       (status = CALL(cuMemsetD8_v2, uint64_t, unsigned char, size_t)(memory, 0, 4096)) ||
       (status = CALL(cuCtxSynchronize, void)())))
    probe_tell(out, "error", "the driver returned %d", status);
  /* The bridge gets its last records in an exit handler. */
  exit(EXIT_SUCCESS);
}

static bool try_cupti(const char *path, void *found) {
  void *library = ends_with(path, "/") ? NULL : os_library_open(path);
  return *(bool *)found = library && nvidia_use(library);
}

static bool load_cupti(FILE *out, const struct counter_query *query) {
  bool found = false;
  if (query->cupti)
    try_cupti(query->cupti, &found);
  else
    cupti_look_around("", try_cupti, &found);
  if (!found)
    probe_tell(out, "error",
               "NVIDIA's counters need the libcupti of CUDA 12.6 or later; name it with --cupti");
  return found;
}

static void tell_chips(FILE *out, const struct counter_query *query) {
  int status = !load_cupti(out, query);
  PROFILER_STEP(status, ProfilerHostGetSupportedChips, known, .count = 0);
  for (size_t at = 0; !status && at < known.count; at++)
    probe_tell(out, "known", "%s", known.chips[at]);
  void *library = os_library_open(CUDA_DRIVER_NAME);
  status = status || !library || CALL(cuInit, unsigned)(0);
  PROFILER_STEP(status, ProfilerInitialize, started, .size = 0);
  for (size_t device = 0; !status; device++) {
    PROFILER_STEP(status, DeviceGetChipName, named, .device = device);
    if (!status)
      probe_tell(out, "present", "%s", named.chip);
  }
}

static void tell_counters(FILE *out, const struct counter_query *query) {
  struct nvidia_chip chip = {query->chip, NULL};
  struct nvidia_plan plan = {0};
  if (!load_cupti(out, query))
    return;
  int status = query->list ? nvidia_plan(&plan, chip, query->list)
                           : nvidia_list(chip, probe_tell_counter, out);
  if (status)
    probe_tell(out, "error", "CUPTI has no counters for %s (status %d)", chip.name, status);
  for (size_t at = 0; !status && at < plan.count; at++)
    probe_tell_counter(out, plan.names[at], nvidia_unit(&plan, plan.names[at]),
                       nvidia_description(&plan, plan.names[at]));
  if (!status && query->list)
    probe_tell(out, "passes", "%zu", plan.passes);
  if (plan.unknown)
    probe_tell(out, "unknown", "%s", plan.unknown);
  if (plan.unavailable)
    probe_tell(out, "unavailable", "%s", plan.unavailable);
  nvidia_plan_free(&plan);
}

static void examine(struct examination *examination) {
  struct probe_result listing = list_devices(examination);
  OWNED char *bridge = check_collector(examination, probe_value(&listing, "device"));
  check_variables(examination);
  bool has_device = check_nvidia_driver(examination);
  check_runtime(examination, &listing, has_device, what_cuda_needs);
  check_devices(examination, &listing, bridge);
  check_nvidia_counters(examination);
  probe_result_free(&listing);
}

/* NVIDIA's OpenCL brings the CUDA driver's library along, and does not start CUDA. */
static bool explain_silence(const struct investigation *investigation,
                            const struct sighting *sighting,
                            const struct runtime_support *runtime) {
  bool has_started = sighting->uses[API_CUDA].has_device_node;
  if (sighting_has_other_driver(sighting, API_CUDA) || investigation->is_taken[API_CUDA] ||
      !(investigation->recorded_nothing || has_started))
    return false;
  return explain_unreachable(investigation, sighting) ||
         explain_lost_variable(investigation, sighting, runtime) ||
         (has_started && explain_silent_collector(investigation, sighting, runtime));
}

static bool explain_disuse(const struct investigation *investigation,
                           const struct sighting *sighting) {
  if (sighting->uses[API_OPENCL].library)
    return false;
  struct probe_result probe =
      RUN_PROBE(PROBE_TIME_LIMIT_S, "devices", "cuda", sighting->uses[API_CUDA].library);
  /* A probe that could not load the driver says nothing about the program, which could. */
  const char *error = probe_value(&probe, "path") ? probe_error(&probe) : NULL;
  OWNED char *cause = error ? format_text("in a probe of the CUDA driver, %s", error) : NULL;
  probe_result_free(&probe);
  return cause && DIAGNOSE(investigation->diagnoses, NO_DEVICE, cause);
}

const struct runtime_support cuda_support = {
    .api = API_CUDA,
    .title = "CUDA",
    .collector = "libgputap_cupti" OS_LIBRARY_SUFFIX,
    .entry_point = "InitializeInjection",
    .variables = {{.name = "CUDA_INJECTION64_PATH"}, {.name = "NVTX_INJECTION64_PATH"}},
    .range_variable = "NVTX_INJECTION64_PATH",
    .library = CUDA_DRIVER_NAME,
    .library_files = CUDA_DRIVER_FILES,
    .device_node = CUDA_DEVICE_NODE,
    .list_devices = tell_devices,
    .run_trial = run_trial,
    .chip_prefix = "",
    .counter_source = "CUPTI",
    .list_chips = tell_chips,
    .list_counters = tell_counters,
    .monitor = &nvml_monitor,
    .examine = examine,
    .explain_silence = explain_silence,
    .explain_disuse = explain_disuse,
};
