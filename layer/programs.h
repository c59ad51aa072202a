#pragma once

#include "layer/driver.h"

/* A hash of what it was made from, and of its devices. May be GTAP_UNKNOWN. */
uint64_t program_fingerprint(cl_program program);

/* For `code`: keeps the source or IL, and the build options of a kernel's program, and its binaries
 * where asking for them compiles nothing. */
void program_keep_code(cl_kernel kernel);
/* Keeps those that the program has fetched for itself. */
void program_gave_binaries(cl_program program, unsigned char *const *binaries);
