#include "layer/svm.h"

#include "layer/device_queries.h"

#include <stdlib.h>

/* Not every release of the headers has these. */
enum { PLATFORM_SVM_TYPE_CAPABILITIES = 0x0909, DEVICE_SVM_TYPE_CAPABILITIES = 0x1077 };
enum {
  SYSTEM_ALLOCATED = 1 << 1,
  DEVICE_OWNED = 1 << 2,
  HOST_OWNED = 1 << 5,
};

static cl_device_id first_device(cl_context context) {
  cl_device_id *devices = NULL;
  size_t size = 0;
  QUERY_WHOLE(&devices, &size, driver.clGetContextInfo, context, CL_CONTEXT_DEVICES);
  cl_device_id first = devices && size >= sizeof(cl_device_id) ? devices[0] : NULL;
  free((void *)devices);
  return first;
}

/* The platform is asked first, since a device lists 0 for a type that only others have. */
static cl_bitfield capabilities_of(cl_device_id device, cl_uint type) {
  cl_platform_id platform = device_platform(device);
  cl_bitfield *types = NULL;
  size_t size = 0;
  if (platform)
    QUERY_WHOLE(&types, &size, driver.clGetPlatformInfo, platform, PLATFORM_SVM_TYPE_CAPABILITIES);
  if (!types)
    QUERY_WHOLE(&types, &size, driver.clGetDeviceInfo, device, DEVICE_SVM_TYPE_CAPABILITIES);
  cl_bitfield capabilities = types && type < size / sizeof *types ? types[type] : 0;
  free(types);
  return capabilities;
}

enum gtap_memory_space svm_space(cl_context context, cl_uint type) {
  cl_device_id device = first_device(context);
  cl_bitfield capabilities = device ? capabilities_of(device, type) : 0;
  if (capabilities & (HOST_OWNED | SYSTEM_ALLOCATED))
    return GTAP_SPACE_HOST;
  return capabilities & DEVICE_OWNED ? GTAP_SPACE_DEVICE : GTAP_SPACE_SHARED;
}
