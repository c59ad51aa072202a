/* The two halves of the pass-through test, whose per-function parts generate_echo.py writes. */
#pragma once

#define CL_ENABLE_BETA_EXTENSIONS
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_0_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#include "tests/stub/icd.h"

enum { ECHO_SLOTS = 16, ECHO_ARRAY_LENGTH = 32 };

/* Lives in the driver. The caller fetches it by the name "echo". */
struct echo {
  const char *expected; /* the next call of this function is the caller's own */
  cl_int status;        /* for it to return */
  const cl_icd_dispatch *objects[ECHO_SLOTS + 1];
  void *arrays[ECHO_SLOTS][ECHO_ARRAY_LENGTH];
};

/* The driver. */
struct echo_extension {
  const char *name;
  any_function function;
};
extern const cl_icd_dispatch echo_table;
extern const struct echo_extension echo_extensions[];
extern const cl_version echo_command_buffer_version;
cl_int echo(const char *name, const uintptr_t *arguments, size_t count);
void *echo_result(void);

/* The caller. */
void call_everything(cl_platform_id platform, cl_int *status_out);
void begin(const char *name);
void end(intptr_t result);
void *object(size_t position);
void *array(size_t position);
size_t *piece_lengths(size_t position);
any_function fetch(const char *name);
extern const any_function never_called;

/* Pointers into `state` by their offset, so that two runs print the same. */
static inline long echo_normalised(const struct echo *state, uintptr_t value) {
  if (value - (uintptr_t)state < sizeof *state)
    return 100000 + (long)(value - (uintptr_t)state);
  return (intptr_t)value > 100000 ? -1 : (long)value;
}
