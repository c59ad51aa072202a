/* A library with a tool for rocprofiler-sdk in it, as PyTorch has. Like any library that uses HIP,
 * it depends on rocprofiler-register, which therefore sees its symbols however it is opened. */
#include "tests/hsa/rocprofiler/rocprofiler.h"

EXPORTED __typeof__(rocprofiler_register_library_api_table) *const dependency =
    rocprofiler_register_library_api_table;

EXPORTED void *rocprofiler_configure(void);
void *rocprofiler_configure(void) {
  return 0;
}
