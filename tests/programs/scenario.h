/* `scenarios NAME [ARGUMENT...]` runs one small OpenCL program. Each prints what it did, for the
 * tests to compare with what gputap says:
 *   call NAME COUNT                  at the end, for calls made through CL()
 *   command KIND NAME BYTES NS       with - for what it does not know */
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include "base/macros.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void register_scenario(const char *name, void (*run)(char **arguments));

#define SCENARIO(name)                                                                             \
  static void name(char **arguments);                                                              \
  __attribute__((constructor)) static void register_##name(void) {                                 \
    register_scenario(#name, name);                                                                \
  }                                                                                                \
  static void name(__attribute__((unused)) char **arguments)

void count_call(const char *name);
#define CL(function) (count_call(#function), function)

void check(cl_int status, const char *what);
#define OK(call) check(call, #call)

enum { ITEMS = 64, BUFFER_BYTES = 1 << 16 };

struct rig {
  cl_platform_id platform;
  cl_device_id device;
  cl_context context;
  cl_command_queue queue;
  cl_program program;
  cl_kernel alpha;
  cl_kernel beta;
  cl_mem buffer;
};

struct rig rig_on(cl_uint platform, cl_command_queue_properties properties);
void rig_release(const struct rig *rig);
cl_command_queue new_queue(const struct rig *rig, cl_command_queue_properties properties);
cl_mem new_buffer(const struct rig *rig, size_t bytes);

/* `after` and `event` may be NULL. */
void launch(cl_command_queue queue, cl_kernel kernel, cl_event after, cl_event *event);
cl_int status_of(cl_event event);
long number(const char *argument);

/* Ends the process by "return", "fail", "_exit", "abort", "segv" or "kill"; or says "ready" and
 * waits for a signal, by "pause". */
void end_by(const char *ending);
