/* The OpenCL below the layer: the next layer, or the loader and its drivers. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include "native_opencl.h"

#include "base/macros.h"

#include <stdint.h>

/* Calls through this table are not recorded. Make none while holding a lock: a driver may run the
 * program's callbacks from any of them. */
extern HIDDEN cl_icd_dispatch driver;

/* For calls that the program did not make. A loader passes them on unchecked, to the table with
 * which each of a driver's objects begins. */
#define DRIVER_HAS(object, function) ((*(const cl_icd_dispatch *const *)(object))->function)

/* The recorded status of a function whose only sign of failure is a null pointer. */
#define STATUS_RETURNED_NULL INT32_MIN

typedef void (*error_callback)(const char *, const void *, size_t, void *);
typedef void (*context_callback)(cl_context, void *);
typedef void (*memory_callback)(cl_mem, void *);
typedef void (*program_callback)(cl_program, void *);
typedef void (*event_callback)(cl_event, cl_int, void *);
typedef void (*svm_free_callback)(cl_command_queue, cl_uint, void *[], void *);
typedef void (*native_function)(void *);

/* Sets `*answer` to a new, zero-terminated copy of what `query` gives for the leading arguments,
 * or to NULL. Its size goes to `*size`. */
#define QUERY_WHOLE(answer, size, query, ...)                                                      \
  do {                                                                                             \
    *(answer) = query(__VA_ARGS__, 0, NULL, size) == CL_SUCCESS ? calloc(*(size) + 1, 1) : NULL;   \
    if (*(answer) && *(size) && query(__VA_ARGS__, *(size), *(answer), NULL) != CL_SUCCESS) {      \
      free(*(answer));                                                                             \
      *(answer) = NULL;                                                                            \
    }                                                                                              \
  } while (0)
