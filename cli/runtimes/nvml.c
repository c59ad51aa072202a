/* The clocks, power and throttling of NVIDIA's GPUs. */
#include "base/macros.h"
#include "base/os/libraries.h"
#include "base/os/names.h"
#include "cli/runtimes/device_monitor.h"
#include "cli/runtimes/nvml_abi.h"

#include <stdio.h>
#include <string.h>

enum { UUID_DIGITS = 32 };

/* NOLINTBEGIN(bugprone-macro-parentheses): `name` is being declared */
#define MEMBER(name, ...) unsigned (*name)(__VA_ARGS__);
/* NOLINTEND(bugprone-macro-parentheses) */
static struct { NVML_FUNCTIONS(MEMBER) } nvml;

/* Each driver lacks some of the functions, and each GPU refuses some. */
#define ANSWERS(name, ...) (nvml.name && nvml.name(__VA_ARGS__) == 0)

static bool start(const char *path) {
  void *library = os_library_open(path);
  if (!library)
    return false;
#define LOOK_UP(name, ...) nvml.name = (__typeof__(nvml.name))os_library_function(library, #name);
  NVML_FUNCTIONS(LOOK_UP)
  return nvml.nvmlInit_v2 && nvml.nvmlInit_v2() == 0;
}

static bool find_by_uuid(const char *kind, const char *digits, nvml_device *device) {
  char text[2 * UUID_DIGITS];
  if (strlen(digits) != UUID_DIGITS)
    return false;
  snprintf(text, sizeof text, "%.3s-%.8s-%.4s-%.4s-%.4s-%.12s", kind, digits, digits + 8,
           digits + 12, digits + 16, digits + 20);
  return ANSWERS(nvmlDeviceGetHandleByUUID, text, device);
}

/* Never by index, which CUDA_VISIBLE_DEVICES changes. A MIG instance has its parent's clocks. */
static void *find(const struct device_ids *ids) {
  nvml_device device = NULL;
  nvml_device instance = NULL;
  if (find_by_uuid("GPU", ids->uuid, &device))
    return device;
  if (find_by_uuid("MIG", ids->uuid, &instance) &&
      ANSWERS(nvmlDeviceGetDeviceHandleFromMigDeviceHandle, instance, &device))
    return device;
  if (*ids->pci_address && ANSWERS(nvmlDeviceGetHandleByPciBusId_v2, ids->pci_address, &device))
    return device;
  return NULL;
}

static uint64_t read_temperature(nvml_device device) {
  struct nvml_temperature asked = {NVML_TEMPERATURE_VERSION, NVML_SENSOR_OF_CHIP, 0};
  unsigned celsius = 0;
  if (ANSWERS(nvmlDeviceGetTemperatureV, device, &asked))
    return asked.celsius >= 0 ? (uint64_t)asked.celsius : GTAP_UNKNOWN;
  return ANSWERS(nvmlDeviceGetTemperature, device, NVML_SENSOR_OF_CHIP, &celsius) ? celsius
                                                                                  : GTAP_UNKNOWN;
}

static uint64_t read_reasons(nvml_device device) {
  static const struct {
    unsigned long long theirs;
    enum gtap_clock_reason ours;
  } meanings[] = {
      {NVML_REASON_IDLE, GTAP_CLOCK_IDLE},
      {NVML_REASON_APPLICATION_CLOCKS | NVML_REASON_SYNC_BOOST | NVML_REASON_DISPLAY_CLOCKS,
       GTAP_CLOCK_SETTING},
      {NVML_REASON_SOFTWARE_THERMAL | NVML_REASON_HARDWARE_THERMAL, GTAP_CLOCK_TEMPERATURE},
      {NVML_REASON_POWER_BRAKE, GTAP_CLOCK_POWER_SUPPLY},
      {NVML_REASON_HARDWARE, GTAP_CLOCK_HARDWARE},
      {NVML_REASON_POWER_CAP, GTAP_CLOCK_POWER_CAP},
  };
  unsigned long long rest = 0;
  if (!ANSWERS(nvmlDeviceGetCurrentClocksEventReasons, device, &rest) &&
      !ANSWERS(nvmlDeviceGetCurrentClocksThrottleReasons, device, &rest))
    return GTAP_UNKNOWN;
  uint64_t reasons = 0;
  for (size_t at = 0; at < COUNT_OF(meanings); at++) {
    if (rest & meanings[at].theirs)
      reasons |= 1U << meanings[at].ours;
    rest &= ~meanings[at].theirs;
  }
  return rest ? reasons | 1U << GTAP_CLOCK_OTHER : reasons;
}

static void read_state(void *device, uint64_t fields[DEVICE_STATE_FIELDS]) {
  unsigned value = 0;
  if (ANSWERS(nvmlDeviceGetClockInfo, device, NVML_OF_MULTIPROCESSORS, &value))
    fields[DEVICE_STATE_CLOCK] = value;
  fields[DEVICE_STATE_REASONS] = read_reasons(device);
  if (ANSWERS(nvmlDeviceGetMaxClockInfo, device, NVML_OF_MULTIPROCESSORS, &value))
    fields[DEVICE_STATE_MAX_CLOCK] = value;
  if (ANSWERS(nvmlDeviceGetClockInfo, device, NVML_OF_MEMORY, &value))
    fields[DEVICE_STATE_MEMORY_CLOCK] = value;
  if (ANSWERS(nvmlDeviceGetPowerUsage, device, &value))
    fields[DEVICE_STATE_POWER] = value;
  if (ANSWERS(nvmlDeviceGetEnforcedPowerLimit, device, &value))
    fields[DEVICE_STATE_POWER_LIMIT] = value;
  fields[DEVICE_STATE_TEMPERATURE] = read_temperature(device);
}

const struct device_monitor nvml_monitor = {
    .vendor = "NVIDIA", .library = NVML_NAME, .start = start, .find = find, .read = read_state};
