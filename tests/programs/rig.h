/* What the OpenCL scenarios share. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include "tests/programs/scenario.h"

#define CL COUNTED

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
