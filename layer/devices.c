#include "layer/devices.h"

#include "base/map.h"
#include "layer/destruction.h"
#include "layer/device_queries.h"
#include "layer/lock.h"
#include "recorder/recorder.h"

#include <stdio.h>
#include <stdlib.h>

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

/* As docs/format.md defines it. A new string, or NULL. */
static char *place_of(cl_device_id device) {
  char *place = NULL;
  if (layer_lock()) {
    const char *known = map_get(&places_of_parts, (uintptr_t)device);
    place = known ? strdup(known) : NULL;
    layer_unlock();
  }
  unsigned twins = place ? 0 : device_earlier_twins(device);
  return twins && asprintf(&place, "%u", twins) < 0 ? NULL : place;
}

void sub_devices_created(cl_device_id parent, const cl_device_id *devices, cl_uint count) {
  /* PoCL keeps an object, and with it a queue, until its callback has run on another thread. It
   * crashes if the program has released that queue's sub-device by then. */
  if (device_is_on(parent, PLATFORM_POCL))
    destruction_stop_awaiting();
  char *parent_place = place_of(parent);
  for (cl_uint at = 0; at < count; at++) {
    cl_uint units = (cl_uint)device_number(devices[at], CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units);
    char *place = NULL;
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

/* Intel's CPU runtime gives each new sub-device a UUID of its own, even for the same part. So a
 * sub-device is known by its place, and by the ids of the whole device. */
static cl_device_id whole_device_of(cl_device_id device) {
  cl_device_id parent = NULL;
  driver.clGetDeviceInfo(device, CL_DEVICE_PARENT_DEVICE, sizeof(cl_device_id), &parent, NULL);
  return parent ? whole_device_of(parent) : device;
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
  cl_device_id whole = place ? whole_device_of(device) : device;
  char uuid[IDENTITY_SIZE];
  char pci_address[IDENTITY_SIZE];
  struct field fields[DEVICE_FIELDS] = {
      [DEVICE_ID] = number_field(id),
      [DEVICE_PLATFORM] = number_field(platform ? platform_id(platform) : GTAP_UNKNOWN),
      [DEVICE_NAME] = text_field(name),
      [DEVICE_VENDOR] = text_field(vendor),
      [DEVICE_DRIVER] = text_field(version),
      [DEVICE_TYPE] = text_field(device_type_name(device)),
      [DEVICE_UUID] = text_field(extensions ? device_uuid(whole, extensions, uuid) : NULL),
      [DEVICE_PCI_ADDRESS] =
          text_field(extensions ? device_pci_address(whole, extensions, pci_address) : NULL),
      [DEVICE_COMPUTE_UNITS] =
          number_field(device_number(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof(cl_uint))),
      [DEVICE_MEMORY] =
          number_field(device_number(device, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof(cl_ulong))),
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
