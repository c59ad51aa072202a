#include "cupti_bridge/devices.h"

#include "cupti_bridge/calls.h"
#include "cupti_bridge/subscription.h"
#include "recorder/libraries.h"
#include "recorder/recorder.h"

#include <stdio.h>

enum { PLATFORM = 1, TEXT_SIZE = 256 };
enum {
  MULTIPROCESSORS = 16,
  PCI_BUS = 33,
  PCI_DEVICE = 34,
  PCI_DOMAIN = 50,
  MAJOR = 75,
  MINOR = 76
};

#define CALL(name, ...) ((int (*)(__VA_ARGS__))os_library_function(driver, #name))

static void *driver;

static int attribute(int device, int name) {
  int value = 0;
  CALL(cuDeviceGetAttribute, int *, int, int)(&value, name, device);
  return value;
}

static void check_support(const char *name, int major, int minor) {
  int supported = 1;
  cupti.ComputeCapabilitySupported(major, minor, &supported);
  if (supported)
    return;
  int capability = 10 * major + minor;
  const char *suitable = capability < 50 ? "CUDA 11" : capability < 75 ? "CUDA 12" : "a newer CUDA";
  char text[2 * TEXT_SIZE];
  snprintf(text, sizeof text,
           "CUPTI version %u does not support %s, of compute capability %d.%d; that of %s does",
           cupti_version, name, major, minor, suitable);
  recorder_note(GTAP_NOTE_GPU_UNSUPPORTED, text);
}

static void describe(int device) {
  char name[TEXT_SIZE] = "";
  char uuid[TEXT_SIZE] = "";
  char pci_address[TEXT_SIZE];
  char architecture[TEXT_SIZE];
  uint8_t uuid_bytes[16] = {0};
  uint64_t memory = GTAP_UNKNOWN;
  int major = attribute(device, MAJOR);
  int minor = attribute(device, MINOR);
  CALL(cuDeviceGetName, char *, int, int)(name, TEXT_SIZE - 1, device);
  CALL(cuDeviceTotalMem_v2, uint64_t *, int)(&memory, device);
  /* The first version gives each MIG instance the whole GPU's. */
  int (*get_uuid)(uint8_t *, int) = CALL(cuDeviceGetUuid_v2, uint8_t *, int);
  if (!get_uuid)
    get_uuid = CALL(cuDeviceGetUuid, uint8_t *, int);
  bool has_uuid = get_uuid(uuid_bytes, device) == 0;
  for (size_t at = 0; at < sizeof uuid_bytes; at++)
    snprintf(uuid + 2 * at, 3, "%02x", uuid_bytes[at]);
  snprintf(pci_address, sizeof pci_address, "%04x:%02x:%02x.0",
           (unsigned)attribute(device, PCI_DOMAIN), (unsigned)attribute(device, PCI_BUS),
           (unsigned)attribute(device, PCI_DEVICE));
  snprintf(architecture, sizeof architecture, "sm_%d%d", major, minor);
  struct field fields[DEVICE_FIELDS] = {
      [DEVICE_ID] = number_field((uint64_t)device + 1),
      [DEVICE_PLATFORM] = number_field(PLATFORM),
      [DEVICE_NAME] = text_field(name),
      [DEVICE_VENDOR] = text_field("NVIDIA"),
      [DEVICE_TYPE] = text_field("gpu"),
      [DEVICE_UUID] = text_field(has_uuid ? uuid : NULL),
      [DEVICE_PCI_ADDRESS] = text_field(pci_address),
      [DEVICE_COMPUTE_UNITS] = number_field((uint64_t)attribute(device, MULTIPROCESSORS)),
      [DEVICE_MEMORY] = number_field(memory),
      [DEVICE_ARCHITECTURE] = text_field(architecture),
  };
  recorder_describe(GTAP_DEVICE, fields, COUNT_OF(fields));
  check_support(name, major, minor);
}

static void describe_all(int count) {
  int version = 0;
  char text[TEXT_SIZE];
  CALL(cuDriverGetVersion, int *)(&version);
  snprintf(text, sizeof text, "driver for CUDA %d.%d, CUPTI version %u", version / 1000,
           version % 1000 / 10, cupti_version);
  struct field fields[PLATFORM_FIELDS] = {[PLATFORM_ID] = number_field(PLATFORM),
                                          [PLATFORM_NAME] = text_field("CUDA"),
                                          [PLATFORM_VENDOR] = text_field("NVIDIA"),
                                          [PLATFORM_VERSION] = text_field(text)};
  recorder_describe(GTAP_PLATFORM, fields, COUNT_OF(fields));
  for (int device = 0; device < count; device++)
    describe(device);
}

void devices_describe_when_ready(void) {
  static bool described;
  int count = 0;
  if (described || !(driver = os_library_find(CUDA_DRIVER_NAME)))
    return;
  calls_ignore_thread(true);
  described = CALL(cuDeviceGetCount, int *)(&count) == 0;
  if (described)
    describe_all(count);
  calls_ignore_thread(false);
}
