/* Stands in for a library with a loader from before layers built into it, as LightGBM's wheel has.
 * It loads the one driver that the macro DRIVER names. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>

#include "base/macros.h"
#include "recorder/libraries.h"

#include <dlfcn.h>
#include <stddef.h>

#ifndef DRIVER
#define DRIVER "libdriver.so"
#endif

EXPORTED const char registry[] = "/etc/OpenCL/vendors";
EXPORTED int work(void);

#ifdef HIDES_ITS_LOADER
__asm__(".hidden clGetPlatformIDs");
#endif

cl_int clGetPlatformIDs(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms) {
  void *(*find)(const char *) = (__typeof__(find))function_at(
      dlsym(dlopen(DRIVER, RTLD_NOW), "clGetExtensionFunctionAddress"));
  __typeof__(&clGetPlatformIDs) list =
      (__typeof__(list))function_at(find("clIcdGetPlatformIDsKHR"));
  return list(num_entries, platforms, num_platforms);
}

int work(void) {
  cl_uint count = 0;
  return clGetPlatformIDs(0, NULL, &count);
}
