#include "tests/stub/echo.h"

#include <stdio.h>

static struct echo state;
static cl_icd_dispatch table;

void *echo_result(void) {
  return (void *)&state.objects[ECHO_SLOTS];
}

static bool is_expected(const char *name) {
  return state.expected && strcmp(state.expected, name) == 0;
}

/* Other calls are the loader's or the layer's own. */
cl_int echo(const char *name, const uintptr_t *arguments, size_t count) {
  if (!is_expected(name))
    return strstr(name, "Info") ? CL_INVALID_VALUE : CL_SUCCESS;
  printf("driver %s", name);
  for (size_t at = 0; at < count; at++)
    printf(" %ld", echo_normalised(&state, arguments[at]));
  putchar('\n');
  /* A queue that is refused is asked for again, unchanged. */
  if (!state.status || !strstr(name, "clCreateCommandQueue"))
    state.expected = NULL;
  return state.status;
}

static cl_int get_platform_info(cl_platform_id platform, cl_uint name, size_t size, void *value,
                                size_t *size_out) {
  if (is_expected("clGetPlatformInfo"))
    return echo_table.clGetPlatformInfo(platform, name, size, value, size_out);
  return answer_platform_query(name, size, value, size_out);
}

static cl_int get_devices(cl_platform_id platform, cl_device_type type, cl_uint room,
                          cl_device_id *devices, cl_uint *count) {
  if (is_expected("clGetDeviceIDs"))
    return echo_table.clGetDeviceIDs(platform, type, room, devices, count);
  if (devices)
    *devices = echo_result();
  if (count)
    *count = 1;
  return CL_SUCCESS;
}

static cl_int get_device_info(cl_device_id device, cl_uint name, size_t size, void *value,
                              size_t *size_out) {
  const cl_name_version offered = {echo_command_buffer_version, "cl_khr_command_buffer"};
  if (name == CL_DEVICE_EXTENSIONS_WITH_VERSION)
    return ANSWER(offered);
  return echo_table.clGetDeviceInfo(device, name, size, value, size_out);
}

static void *get_function(cl_platform_id platform, const char *name) {
  if (is_expected("clGetExtensionFunctionAddressForPlatform"))
    return echo_table.clGetExtensionFunctionAddressForPlatform(platform, name);
  for (const struct echo_extension *extension = echo_extensions; extension->name; extension++)
    if (strcmp(extension->name, name) == 0)
      return address_of(extension->function);
  return strcmp(name, "echo") == 0 ? &state : NULL;
}

cl_platform_id start_driver(void) {
  table = echo_table;
  table.clGetPlatformInfo = get_platform_info;
  table.clGetDeviceIDs = get_devices;
  table.clGetDeviceInfo = get_device_info;
  table.clGetExtensionFunctionAddressForPlatform = get_function;
  for (size_t at = 0; at <= ECHO_SLOTS; at++)
    state.objects[at] = &table;
  return echo_result();
}
