#include "layer/device_queries.h"

#include "base/map.h"
#include "format/records.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Queries from extensions that not every release of the headers has. */
enum {
  DEVICE_UUID_KHR = 0x106a,
  DEVICE_PCI_BUS_INFO_KHR = 0x410f,
  DEVICE_TOPOLOGY_AMD = 0x4037,
  DEVICE_PCI_BUS_ID_NV = 0x4008,
  DEVICE_PCI_SLOT_ID_NV = 0x4009,
  DEVICE_PCI_DOMAIN_ID_NV = 0x400a,
};
enum { MOST_DEVICES_ASKED = 64 };

char *platform_text(cl_platform_id platform, cl_platform_info name) {
  char *text = NULL;
  size_t size = 0;
  QUERY_WHOLE(&text, &size, driver.clGetPlatformInfo, platform, name);
  return text;
}

char *device_text(cl_device_id device, cl_device_info name) {
  char *text = NULL;
  size_t size = 0;
  QUERY_WHOLE(&text, &size, driver.clGetDeviceInfo, device, name);
  return text;
}

static bool ask(cl_device_id device, cl_device_info name, void *answer, size_t size) {
  return driver.clGetDeviceInfo(device, name, size, answer, NULL) == CL_SUCCESS;
}

uint64_t device_number(cl_device_id device, cl_device_info name, size_t size) {
  uint64_t number = 0;
  return ask(device, name, &number, size) ? number : GTAP_UNKNOWN;
}

const char *device_uuid(cl_device_id device, const char *extensions, char text[IDENTITY_SIZE]) {
  uint8_t uuid[16];
  if (!strstr(extensions, "cl_khr_device_uuid") || !ask(device, DEVICE_UUID_KHR, uuid, sizeof uuid))
    return NULL;
  for (size_t at = 0; at < sizeof uuid; at++)
    snprintf(text + 2 * at, 3, "%02x", uuid[at]);
  return text[strspn(text, "0")] ? text : NULL;
}

const char *device_pci_address(cl_device_id device, const char *extensions,
                               char text[IDENTITY_SIZE]) {
  struct {
    cl_uint domain, bus, slot, function;
  } pci = {0};
  struct {
    uint8_t unused[21], bus, slot, function;
  } amd;
  cl_uint packed = 0;
  if (strstr(extensions, "cl_khr_pci_bus_info")) {
    if (!ask(device, DEVICE_PCI_BUS_INFO_KHR, &pci, sizeof pci))
      return NULL;
  } else if (strstr(extensions, "cl_amd_device_attribute_query") &&
             ask(device, DEVICE_TOPOLOGY_AMD, &amd, sizeof amd)) {
    pci.bus = amd.bus;
    pci.slot = amd.slot;
    pci.function = amd.function;
  } else if (strstr(extensions, "cl_nv_device_attribute_query") &&
             ask(device, DEVICE_PCI_BUS_ID_NV, &pci.bus, sizeof pci.bus) &&
             ask(device, DEVICE_PCI_SLOT_ID_NV, &packed, sizeof packed)) {
    ask(device, DEVICE_PCI_DOMAIN_ID_NV, &pci.domain, sizeof pci.domain);
    pci.slot = packed >> 3;
    pci.function = packed & 7;
  } else {
    return NULL;
  }
  snprintf(text, IDENTITY_SIZE, "%04x:%02x:%02x.%x", pci.domain, pci.bus, pci.slot, pci.function);
  return text;
}

const char *device_type_name(cl_device_id device) {
  cl_device_type type = 0;
  if (!ask(device, CL_DEVICE_TYPE, &type, sizeof type))
    return NULL;
  if (type & CL_DEVICE_TYPE_CPU)
    return "cpu";
  return type & CL_DEVICE_TYPE_GPU ? "gpu" : "accelerator";
}

cl_platform_id device_platform(cl_device_id device) {
  cl_platform_id platform = NULL;
  ask(device, CL_DEVICE_PLATFORM, &platform, sizeof(cl_platform_id));
  return platform;
}

bool device_is_on(cl_device_id device, const char *platform_name) {
  cl_platform_id platform = device_platform(device);
  char name[64] = "";
  if (platform)
    driver.clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name - 1, name, NULL);
  return strcmp(name, platform_name) == 0;
}

/* Of what a reader knows a device by. */
static uint64_t hash_of_identity(cl_device_id device) {
  char uuid[IDENTITY_SIZE] = "";
  char pci_address[IDENTITY_SIZE] = "";
  char *extensions = device_text(device, CL_DEVICE_EXTENSIONS);
  bool has_uuid = extensions && device_uuid(device, extensions, uuid);
  bool has_address = extensions && device_pci_address(device, extensions, pci_address);
  char *name = has_uuid || has_address ? NULL : device_text(device, CL_DEVICE_NAME);
  uint64_t hash = map_hash(map_hash(0, uuid, strlen(uuid)), pci_address, strlen(pci_address));
  hash = name ? map_hash(hash, name, strlen(name)) : hash;
  free(extensions);
  free(name);
  return hash;
}

unsigned device_earlier_twins(cl_device_id device) {
  cl_platform_id platform = device_platform(device);
  cl_uint count = 0;
  if (!platform ||
      driver.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, NULL, &count) != CL_SUCCESS ||
      count < 2)
    return 0;
  cl_device_id *devices = (cl_device_id *)calloc(count, sizeof(cl_device_id));
  if (!devices || driver.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, devices, NULL))
    count = 0;
  uint64_t identity = hash_of_identity(device);
  unsigned twins = 0;
  cl_uint at = 0;
  for (; at < count && devices[at] != device; at++)
    twins += hash_of_identity(devices[at]) == identity;
  free((void *)devices);
  return at < count ? twins : 0;
}

static cl_version device_extension_version(cl_device_id device, const char *extension) {
  cl_name_version *offered = NULL;
  size_t size = 0;
  QUERY_WHOLE(&offered, &size, driver.clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS_WITH_VERSION);
  cl_version version = 0;
  for (size_t at = 0; offered && at < size / sizeof *offered; at++)
    if (strncmp(offered[at].name, extension, sizeof offered[at].name) == 0)
      version = offered[at].version;
  free(offered);
  return version;
}

cl_version platform_extension_version(cl_platform_id platform, const char *extension) {
  cl_device_id devices[MOST_DEVICES_ASKED];
  cl_uint count = 0;
  cl_version version = 0;
  if (driver.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES_ASKED, devices, &count) ==
      CL_SUCCESS)
    for (cl_uint at = 0; !version && at < MIN(count, MOST_DEVICES_ASKED); at++)
      version = device_extension_version(devices[at], extension);
  return version;
}
