/* Tells apart kernels of one name: by what their program was made from, and how it was built. */
#pragma once

#include "layer/driver.h"
#include "recorder/kernel_names.h"

/* Call one of these for each new program, since drivers reuse handles. */
void variant_from_source(cl_program program, cl_uint count, const char **strings,
                         const size_t *lengths);
void variant_from_binary(cl_program program, const void *bytes, size_t length);
void variant_from_link(cl_program program, cl_uint count, const cl_program *inputs,
                       const char *options);

void variant_specialized(cl_program program, cl_uint id, const void *value, size_t size);
/* After a build or a compilation. */
void variant_built(cl_program program, const char *options, cl_uint header_count,
                   const cl_program *headers, const char **header_names);

/* A hash of what the program was made from. May be GTAP_UNKNOWN. */
uint64_t variant_code(cl_program program);

/* As kernel_name_intern, for a kernel that has this name. */
const struct kernel_name *variant_intern(cl_kernel kernel, const char *name);
