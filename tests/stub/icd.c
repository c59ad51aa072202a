#include "tests/stub/icd.h"

cl_int answer(const void *bytes, size_t length, size_t size, void *value, size_t *size_out) {
  if (value && size < length)
    return CL_INVALID_VALUE;
  if (value)
    memcpy(value, bytes, length);
  if (size_out)
    *size_out = length;
  return CL_SUCCESS;
}

cl_int answer_platform_query(cl_uint name, size_t size, void *value, size_t *size_out) {
  if (name == CL_PLATFORM_EXTENSIONS)
    return ANSWER_TEXT("cl_khr_icd");
  if (name == CL_PLATFORM_VERSION)
    return ANSWER_TEXT("OpenCL 3.0 stub");
  if (name == CL_PLATFORM_NAME || name == CL_PLATFORM_VENDOR || name == CL_PLATFORM_ICD_SUFFIX_KHR)
    return ANSWER_TEXT("Stub");
  return CL_INVALID_VALUE;
}

static cl_int list_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count) {
  static cl_platform_id platform;
  if (!platform)
    platform = start_driver();
  if (platforms && room)
    *platforms = platform;
  if (count)
    *count = 1;
  return CL_SUCCESS;
}

static cl_int describe_platform(cl_platform_id platform, cl_uint name, size_t size, void *value,
                                size_t *size_out) {
  (void)platform;
  return answer_platform_query(name, size, value, size_out);
}

EXPORTED void *clGetExtensionFunctionAddress(const char *func_name) {
  if (strcmp(func_name, "clGetPlatformInfo") == 0)
    return address_of((any_function)describe_platform);
  return strcmp(func_name, "clIcdGetPlatformIDsKHR") == 0 ? address_of((any_function)list_platforms)
                                                          : NULL;
}
