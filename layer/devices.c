#include "layer/devices.h"

#include "base/map.h"
#include "layer/lock.h"
#include "recorder/recorder.h"

#include <stdio.h>
#include <stdlib.h>

/* Queries from extensions that not every release of the headers has. */
enum {
  DEVICE_UUID_KHR = 0x106a,
  DEVICE_PCI_BUS_INFO_KHR = 0x410f,
  DEVICE_TOPOLOGY_AMD = 0x4037,
  DEVICE_PCI_BUS_ID_NV = 0x4008,
  DEVICE_PCI_SLOT_ID_NV = 0x4009,
  DEVICE_PCI_DOMAIN_ID_NV = 0x400a,
};
enum { IDENTITY_SIZE = 40, MOST_DEVICES_ASKED = 64 };

/* Platforms and devices that have been described, with their ids. */
static struct map described;
static uint64_t last_id;
static struct map places_of_parts;

static void forget_descriptions(void) {
  map_free_with_values(&described);
}
AFTER_FORK_UNDER(layer_tables, forget_descriptions);

/* Returns true if the caller is the one to describe it. */
static bool assign_id(const void *handle, uint64_t *id) {
  if (!layer_lock()) {
    *id = GTAP_UNKNOWN;
    return false;
  }
  uint64_t *known = map_get(&described, (uintptr_t)handle);
  *id = known ? *known : ++last_id;
  uint64_t *kept = known ? NULL : malloc(sizeof *kept);
  if (kept) {
    *kept = *id;
    if (!map_put(&described, (uintptr_t)handle, kept))
      free(kept);
  }
  layer_unlock();
  return !known;
}

static char *platform_text(cl_platform_id platform, cl_platform_info name) {
  char *text = NULL;
  size_t size = 0;
  QUERY_WHOLE(&text, &size, driver.clGetPlatformInfo, platform, name);
  return text;
}

static char *device_text(cl_device_id device, cl_device_info name) {
  char *text = NULL;
  size_t size = 0;
  QUERY_WHOLE(&text, &size, driver.clGetDeviceInfo, device, name);
  return text;
}

static bool ask(cl_device_id device, cl_device_info name, void *answer, size_t size) {
  return driver.clGetDeviceInfo(device, name, size, answer, NULL) == CL_SUCCESS;
}

static struct field device_number(cl_device_id device, cl_device_info name, size_t size) {
  uint64_t number = 0;
  return number_field(ask(device, name, &number, size) ? number : GTAP_UNKNOWN);
}

static uint64_t platform_id(cl_platform_id platform) {
  uint64_t id = 0;
  if (!assign_id(platform, &id))
    return id;
  char *name = platform_text(platform, CL_PLATFORM_NAME);
  char *vendor = platform_text(platform, CL_PLATFORM_VENDOR);
  char *version = platform_text(platform, CL_PLATFORM_VERSION);
  struct field fields[PLATFORM_FIELDS] = {
      [PLATFORM_ID] = number_field(id),
      [PLATFORM_NAME] = text_field(name),
      [PLATFORM_VENDOR] = text_field(vendor),
      [PLATFORM_VERSION] = text_field(version),
  };
  recorder_describe(GTAP_PLATFORM, fields, COUNT_OF(fields));
  free(name);
  free(vendor);
  free(version);
  return id;
}

static const char *read_uuid(cl_device_id device, const char *extensions,
                             char text[IDENTITY_SIZE]) {
  uint8_t uuid[16];
  if (!strstr(extensions, "cl_khr_device_uuid") || !ask(device, DEVICE_UUID_KHR, uuid, sizeof uuid))
    return NULL;
  for (size_t at = 0; at < sizeof uuid; at++)
    snprintf(text + 2 * at, 3, "%02x", uuid[at]);
  return text[strspn(text, "0")] ? text : NULL;
}

static const char *read_pci_address(cl_device_id device, const char *extensions,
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

static const char *type_name(cl_device_id device) {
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

/* Of what a reader knows a device by. */
static uint64_t hash_of_identity(cl_device_id device) {
  char uuid[IDENTITY_SIZE] = "";
  char pci_address[IDENTITY_SIZE] = "";
  char *extensions = device_text(device, CL_DEVICE_EXTENSIONS);
  bool has_uuid = extensions && read_uuid(device, extensions, uuid);
  bool has_address = extensions && read_pci_address(device, extensions, pci_address);
  char *name = has_uuid || has_address ? NULL : device_text(device, CL_DEVICE_NAME);
  uint64_t hash = map_hash(map_hash(0, uuid, strlen(uuid)), pci_address, strlen(pci_address));
  hash = name ? map_hash(hash, name, strlen(name)) : hash;
  free(extensions);
  free(name);
  return hash;
}

static unsigned count_earlier_twins(cl_device_id device) {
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

/* As docs/format.md defines it. A new string, or NULL. */
static char *place_of(cl_device_id device) {
  char *place = NULL;
  if (layer_lock()) {
    const char *known = map_get(&places_of_parts, (uintptr_t)device);
    place = known ? strdup(known) : NULL;
    layer_unlock();
  }
  unsigned twins = place ? 0 : count_earlier_twins(device);
  return twins && asprintf(&place, "%u", twins) < 0 ? NULL : place;
}

void sub_devices_created(cl_device_id parent, const cl_device_id *devices, cl_uint count) {
  char *parent_place = place_of(parent);
  for (cl_uint at = 0; at < count; at++) {
    cl_uint units = 0;
    char *place = NULL;
    ask(devices[at], CL_DEVICE_MAX_COMPUTE_UNITS, &units, sizeof units);
    if (asprintf(&place, "%s/%u:%u", parent_place ? parent_place : "0", at, units) < 0)
      break;
    bool is_kept = false;
    if (layer_lock()) {
      /* The handle may have been another sub-device's. */
      free(map_take(&described, (uintptr_t)devices[at]));
      free(map_take(&places_of_parts, (uintptr_t)devices[at]));
      is_kept = map_put(&places_of_parts, (uintptr_t)devices[at], place);
      layer_unlock();
    }
    if (!is_kept)
      free(place);
  }
  free(parent_place);
}

uint64_t device_id(cl_device_id device) {
  uint64_t id = 0;
  if (!assign_id(device, &id))
    return id;
  cl_platform_id platform = device_platform(device);
  char *name = device_text(device, CL_DEVICE_NAME);
  char *vendor = device_text(device, CL_DEVICE_VENDOR);
  char *version = device_text(device, CL_DRIVER_VERSION);
  char *extensions = device_text(device, CL_DEVICE_EXTENSIONS);
  char *place = place_of(device);
  char uuid[IDENTITY_SIZE];
  char pci_address[IDENTITY_SIZE];
  struct field fields[DEVICE_FIELDS] = {
      [DEVICE_ID] = number_field(id),
      [DEVICE_PLATFORM] = number_field(platform ? platform_id(platform) : GTAP_UNKNOWN),
      [DEVICE_NAME] = text_field(name),
      [DEVICE_VENDOR] = text_field(vendor),
      [DEVICE_DRIVER] = text_field(version),
      [DEVICE_TYPE] = text_field(type_name(device)),
      [DEVICE_UUID] = text_field(extensions ? read_uuid(device, extensions, uuid) : NULL),
      [DEVICE_PCI_ADDRESS] =
          text_field(extensions ? read_pci_address(device, extensions, pci_address) : NULL),
      [DEVICE_COMPUTE_UNITS] = device_number(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof(cl_uint)),
      [DEVICE_MEMORY] = device_number(device, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof(cl_ulong)),
      [DEVICE_PLACE] = text_field(place),
  };
  recorder_describe(GTAP_DEVICE, fields, COUNT_OF(fields));
  free(name);
  free(vendor);
  free(version);
  free(extensions);
  free(place);
  return id;
}

/* The program need not have asked how much of its array was filled, so these two ask again. */
void platforms_found(__typeof__(driver.clGetPlatformIDs) real, const cl_platform_id *platforms,
                     cl_uint capacity) {
  cl_uint count = 0;
  if (platforms && real(0, NULL, &count) == CL_SUCCESS)
    for (cl_uint at = 0; at < MIN(count, capacity); at++)
      platform_id(platforms[at]);
}

void devices_found(__typeof__(driver.clGetDeviceIDs) real, cl_platform_id platform,
                   cl_device_type type, const cl_device_id *devices, cl_uint capacity) {
  cl_uint count = 0;
  if (devices && real(platform, type, 0, NULL, &count) == CL_SUCCESS)
    for (cl_uint at = 0; at < MIN(count, capacity); at++)
      device_id(devices[at]);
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
