#pragma once

#include "layer/driver.h"

/* A hash of its source or IL, or else of its kernels' names; and of its devices. May be
 * GTAP_UNKNOWN. */
uint64_t program_fingerprint(cl_program program);

/* For `code`: keeps the source or IL, the build options and the binaries of a kernel's program. */
void program_keep_code(cl_kernel kernel);
