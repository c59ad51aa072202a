/* Asks a driver about its platforms and devices. What it does not say is NULL or GTAP_UNKNOWN. */
#pragma once

#include "layer/driver.h"

#include <stdbool.h>

enum { IDENTITY_SIZE = 40 };

/* These two return a new string. */
char *platform_text(cl_platform_id platform, cl_platform_info name);
char *device_text(cl_device_id device, cl_device_info name);

uint64_t device_number(cl_device_id device, cl_device_info name, size_t size);
const char *device_type_name(cl_device_id device);
cl_platform_id device_platform(cl_device_id device);

/* These two return `text`. `extensions` are the device's. */
const char *device_uuid(cl_device_id device, const char *extensions, char text[IDENTITY_SIZE]);
const char *device_pci_address(cl_device_id device, const char *extensions,
                               char text[IDENTITY_SIZE]);
/* How many devices before it on its platform have its UUID and address, or else its name. */
unsigned device_earlier_twins(cl_device_id device);

/* The version in which a platform's devices offer an extension, or 0 if they do not say. */
cl_version platform_extension_version(cl_platform_id platform, const char *extension);

#define PLATFORM_POCL "Portable Computing Language"
#define PLATFORM_INTEL_CPU "Intel(R) OpenCL"
bool device_is_on(cl_device_id device, const char *platform_name);
