#include "layer/programs.h"

#include "base/files.h"
#include "base/map.h"
#include "base/redaction.h"
#include "layer/variants.h"
#include "recorder/code.h"
#include "recorder/limits.h"

#include <stdlib.h>
#include <string.h>

static void keep_text(enum gtap_code_kind kind, char *text, const char *kernels) {
  code_keep(kind, text, text ? strlen(text) : 0, kernels);
  free(text);
}

/* Returns how many there are. */
static size_t devices_of(cl_program program, cl_device_id devices[MOST_PROGRAM_DEVICES]) {
  size_t size = 0;
  cl_int status = driver.clGetProgramInfo(
      program, CL_PROGRAM_DEVICES, MOST_PROGRAM_DEVICES * sizeof(cl_device_id), devices, &size);
  return status == CL_SUCCESS ? MIN(size / sizeof(cl_device_id), MOST_PROGRAM_DEVICES) : 0;
}

static bool ask_lengths(cl_program program, size_t count, size_t *lengths) {
  return count && driver.clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, count * sizeof *lengths,
                                          lengths, NULL) == CL_SUCCESS;
}

/* Other drivers, PoCL among them, compile every kernel of a program when asked for its binary. */
static bool has_binaries_ready(cl_device_id device) {
  static const char *const vendors[] = {"NVIDIA", "Advanced Micro Devices", "Intel"};
  cl_platform_id platform = NULL;
  char vendor[256] = "";
  if (driver.clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL) ==
      CL_SUCCESS)
    driver.clGetPlatformInfo(platform, CL_PLATFORM_VENDOR, sizeof vendor - 1, vendor, NULL);
  for (size_t at = 0; at < COUNT_OF(vendors); at++)
    if (starts_with(vendor, vendors[at]))
      return true;
  return false;
}

static void keep_builds(cl_program program, const char *kernels) {
  cl_device_id devices[MOST_PROGRAM_DEVICES];
  size_t lengths[MOST_PROGRAM_DEVICES] = {0};
  unsigned char *binaries[MOST_PROGRAM_DEVICES] = {0};
  size_t count = devices_of(program, devices);
  bool ready = count && has_binaries_ready(devices[0]) && ask_lengths(program, count, lengths);
  for (size_t at = 0; ready && at < count; at++)
    ready = (binaries[at] = malloc(lengths[at] + 1));
  ready = ready && driver.clGetProgramInfo(program, CL_PROGRAM_BINARIES, count * sizeof *binaries,
                                           binaries, NULL) == CL_SUCCESS;
  for (size_t at = 0; at < count; at++) {
    char *options = NULL;
    size_t size = 0;
    QUERY_WHOLE(&options, &size, driver.clGetProgramBuildInfo, program, devices[at],
                CL_PROGRAM_BUILD_OPTIONS);
    keep_text(GTAP_CODE_OPTIONS, redact_text(options), kernels);
    free(options);
    if (ready)
      code_keep(GTAP_CODE_BINARY, binaries[at], lengths[at], kernels);
    free(binaries[at]);
  }
}

void program_gave_binaries(cl_program program, unsigned char *const *binaries) {
  cl_device_id devices[MOST_PROGRAM_DEVICES];
  size_t lengths[MOST_PROGRAM_DEVICES] = {0};
  size_t count = code_is_wanted() ? devices_of(program, devices) : 0;
  if (!ask_lengths(program, count, lengths))
    return;
  char *kernels = NULL;
  size_t size = 0;
  QUERY_WHOLE(&kernels, &size, driver.clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES);
  for (size_t at = 0; kernels && at < count; at++)
    code_keep(GTAP_CODE_BINARY, binaries[at], lengths[at], kernels);
  free(kernels);
}

uint64_t program_fingerprint(cl_program program) {
  cl_device_id devices[MOST_PROGRAM_DEVICES];
  uint64_t code = variant_code(program);
  size_t count = code == GTAP_UNKNOWN ? 0 : devices_of(program, devices);
  return count ? map_hash(code, (const void *)devices, count * sizeof(cl_device_id)) : GTAP_UNKNOWN;
}

void program_keep_code(cl_kernel kernel) {
  cl_program program = NULL;
  if (driver.clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL) !=
      CL_SUCCESS)
    return;
  char *kernels = NULL;
  char *source = NULL;
  char *language = NULL;
  size_t size = 0;
  QUERY_WHOLE(&kernels, &size, driver.clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES);
  if (!kernels) /* before OpenCL 1.2 */
    QUERY_WHOLE(&kernels, &size, driver.clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME);
  QUERY_WHOLE(&source, &size, driver.clGetProgramInfo, program, CL_PROGRAM_SOURCE);
  if (!source || !*source)
    QUERY_WHOLE(&language, &size, driver.clGetProgramInfo, program, CL_PROGRAM_IL);
  code_keep(GTAP_CODE_IL, language, size, kernels);
  keep_text(GTAP_CODE_SOURCE, source, kernels);
  keep_builds(program, kernels);
  free(language);
  free(kernels);
}
