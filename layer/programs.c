#include "layer/programs.h"

#include "base/map.h"
#include "base/redaction.h"
#include "recorder/code.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_DEVICES = 64 };

static void keep_text(enum gtap_code_kind kind, char *text, const char *kernels) {
  code_keep(kind, text, text ? strlen(text) : 0, kernels);
  free(text);
}

static void keep_builds(cl_program program, const char *kernels) {
  cl_device_id devices[MOST_DEVICES];
  size_t lengths[MOST_DEVICES] = {0};
  unsigned char *binaries[MOST_DEVICES] = {0};
  size_t size = 0;
  if (driver.clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof devices, devices, &size) !=
      CL_SUCCESS)
    return;
  size_t count = MIN(size / sizeof(cl_device_id), MOST_DEVICES);
  bool ready = driver.clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, count * sizeof *lengths,
                                       lengths, NULL) == CL_SUCCESS;
  for (size_t at = 0; ready && at < count; at++)
    ready = (binaries[at] = malloc(lengths[at] + 1));
  ready = ready && driver.clGetProgramInfo(program, CL_PROGRAM_BINARIES, count * sizeof *binaries,
                                           binaries, NULL) == CL_SUCCESS;
  for (size_t at = 0; at < count; at++) {
    char *options = NULL;
    QUERY_WHOLE(&options, &size, driver.clGetProgramBuildInfo, program, devices[at],
                CL_PROGRAM_BUILD_OPTIONS);
    keep_text(GTAP_CODE_OPTIONS, redact_text(options), kernels);
    free(options);
    if (ready)
      code_keep(GTAP_CODE_BINARY, binaries[at], lengths[at], kernels);
    free(binaries[at]);
  }
}

uint64_t program_fingerprint(cl_program program) {
  static const cl_program_info telling[] = {CL_PROGRAM_SOURCE, CL_PROGRAM_IL,
                                            CL_PROGRAM_KERNEL_NAMES};
  cl_device_id devices[MOST_DEVICES] = {0};
  if (!program || driver.clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof devices, devices,
                                          NULL) != CL_SUCCESS)
    return GTAP_UNKNOWN;
  uint64_t hash = GTAP_UNKNOWN;
  for (size_t at = 0; hash == GTAP_UNKNOWN && at < COUNT_OF(telling); at++) {
    char *bytes = NULL;
    size_t size = 0;
    QUERY_WHOLE(&bytes, &size, driver.clGetProgramInfo, program, telling[at]);
    if (bytes && size > 1)
      hash = map_hash(map_hash(0, devices, sizeof devices), bytes, size);
    free(bytes);
  }
  return hash;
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
