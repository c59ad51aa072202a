/* What a loader needs of any driver, shared by the stand-ins. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>

#include "base/macros.h"
#include "recorder/libraries.h"

#include <stdlib.h>
#include <string.h>

/* Each stand-in defines this. It is called once, and returns the only platform. */
cl_platform_id start_driver(void);

cl_int answer(const void *bytes, size_t length, size_t size, void *value, size_t *size_out);
cl_int answer_platform_query(cl_uint name, size_t size, void *value, size_t *size_out);

/* For use in a function whose parameters have these names. */
#define ANSWER(variable) answer(&(variable), sizeof(variable), size, value, size_out)
#define ANSWER_TEXT(text) answer(text, strlen(text) + 1, size, value, size_out)
