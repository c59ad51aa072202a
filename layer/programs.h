#pragma once

#include "layer/driver.h"

/* For `code`: keeps the source or IL, the build options and the binaries of a kernel's program. */
void program_keep_code(cl_kernel kernel);
