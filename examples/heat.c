/* Heat spreading over a square plate: a small, ordinary OpenCL program to profile. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 512, STEPS = 1000, STEPS_PER_REPORT = 200 };

static const char *source =
    "kernel void diffuse(global const float *now, global float *next) {\n"
    "  int x = get_global_id(0), y = get_global_id(1), side = get_global_size(0);\n"
    "  int at = y * side + x;\n"
    "  bool edge = x == 0 || y == 0 || x == side - 1 || y == side - 1;\n"
    "  next[at] = edge ? now[at]\n"
    "                  : 0.25f * (now[at - 1] + now[at + 1] + now[at - side] + now[at + side]);\n"
    "}\n"
    "kernel void sum_rows(global const float *plate, global float *sums) {\n"
    "  int y = get_global_id(0), side = get_global_size(0);\n"
    "  float sum = 0;\n"
    "  for (int x = 0; x < side; x++) sum += plate[y * side + x];\n"
    "  sums[y] = sum;\n"
    "}\n";

static void check(cl_int status, const char *step) {
  if (status != CL_SUCCESS) {
    fprintf(stderr, "heat: %s failed with OpenCL error %d\n", step, status);
    exit(EXIT_FAILURE);
  }
}

static cl_device_id first_device(void) {
  cl_platform_id platforms[8];
  cl_uint count = 0;
  cl_device_id device = NULL;
  check(clGetPlatformIDs(8, platforms, &count), "finding a platform");
  for (cl_uint at = 0; at < count && at < 8 && !device; at++)
    clGetDeviceIDs(platforms[at], CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  check(device ? CL_SUCCESS : CL_DEVICE_NOT_FOUND, "finding a device");
  return device;
}

static void launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, cl_mem in,
                   cl_mem out) {
  const size_t size[] = {SIDE, SIDE};
  check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &in), "setting the input");
  check(clSetKernelArg(kernel, 1, sizeof(cl_mem), &out), "setting the output");
  check(clEnqueueNDRangeKernel(queue, kernel, dimensions, NULL, size, NULL, 0, NULL, NULL),
        "launching");
}

static double mean_temperature(cl_command_queue queue, cl_kernel sum_rows, cl_mem plate,
                               cl_mem sums) {
  float rows[SIDE];
  launch(queue, sum_rows, 1, plate, sums);
  check(clEnqueueReadBuffer(queue, sums, CL_TRUE, 0, sizeof rows, rows, 0, NULL, NULL), "reading");
  double total = 0;
  for (int y = 0; y < SIDE; y++)
    total += rows[y];
  return total / (SIDE * SIDE);
}

int main(void) {
  static float start[SIDE][SIDE];
  for (int x = 0; x < SIDE; x++)
    start[0][x] = 100;

  cl_int status = CL_SUCCESS;
  cl_device_id device = first_device();
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  check(status, "creating a context");
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
  check(status, "creating a queue");
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  check(clBuildProgram(program, 0, NULL, "", NULL, NULL), "building");
  cl_kernel diffuse = clCreateKernel(program, "diffuse", NULL);
  cl_kernel sum_rows = clCreateKernel(program, "sum_rows", NULL);
  cl_mem plates[] = {clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof start, NULL, NULL),
                     clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof start, NULL, NULL)};
  cl_mem sums = clCreateBuffer(context, CL_MEM_WRITE_ONLY, sizeof start[0], NULL, NULL);

  check(clEnqueueWriteBuffer(queue, plates[0], CL_TRUE, 0, sizeof start, start, 0, NULL, NULL),
        "writing");
  for (int step = 1; step <= STEPS; step++) {
    launch(queue, diffuse, 2, plates[(step + 1) % 2], plates[step % 2]);
    if (step % STEPS_PER_REPORT == 0)
      printf("step %4d: mean temperature %.3f\n", step,
             mean_temperature(queue, sum_rows, plates[step % 2], sums));
  }

  clReleaseMemObject(sums);
  clReleaseMemObject(plates[0]);
  clReleaseMemObject(plates[1]);
  clReleaseKernel(sum_rows);
  clReleaseKernel(diffuse);
  clReleaseProgram(program);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return EXIT_SUCCESS;
}
