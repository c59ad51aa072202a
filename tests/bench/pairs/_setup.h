/* What every pair in C begins with. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;

static inline void check(cl_int status) {
  if (status != CL_SUCCESS) {
    fprintf(stderr, "OpenCL error %d\n", status);
    exit(1);
  }
}

/* Opens the device, and returns whether to run the slow variant. */
static inline bool set_up(int argc, char **argv) {
  cl_platform_id platform;
  cl_int status;
  check(clGetPlatformIDs(1, &platform, NULL));
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  check(status);
  queue = clCreateCommandQueue(context, device, 0, &status);
  check(status);
  return argc > 1 && strcmp(argv[1], "slow") == 0;
}

static inline cl_kernel build_kernel(const char *source, const char *name) {
  cl_int status;
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
  check(status);
  check(clBuildProgram(program, 1, &device, "", NULL, NULL));
  cl_kernel kernel = clCreateKernel(program, name, &status);
  check(status);
  check(clReleaseProgram(program));
  return kernel;
}

static inline cl_mem buffer_of(void *data, size_t size) {
  cl_int status;
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, data, &status);
  check(status);
  return buffer;
}

static inline void set_buffer(cl_kernel kernel, cl_uint index, cl_mem buffer) {
  check(clSetKernelArg(kernel, index, sizeof(cl_mem), &buffer));
}

/* Numbers from 0 to 1, the same in every run. */
static inline void fill_randomly(float *values, size_t count) {
  static unsigned state = 1;
  for (size_t i = 0; i < count; i++) {
    state = state * 1664525 + 1013904223;
    values[i] = (float)(state >> 8) / (1 << 24);
  }
}

static inline double sum_of(const float *values, size_t count) {
  double sum = 0;
  for (size_t i = 0; i < count; i++)
    sum += values[i];
  return sum;
}
