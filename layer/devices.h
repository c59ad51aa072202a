/* Describes platforms and devices in the result file, each once. */
#pragma once

#include "layer/driver.h"

void platforms_found(__typeof__(driver.clGetPlatformIDs) real, const cl_platform_id *platforms,
                     cl_uint capacity);
void devices_found(__typeof__(driver.clGetDeviceIDs) real, cl_platform_id platform,
                   cl_device_type type, const cl_device_id *devices, cl_uint capacity);

void sub_devices_created(cl_device_id parent, const cl_device_id *devices, cl_uint count);

/* The device's id in the result file. */
uint64_t device_id(cl_device_id device);
