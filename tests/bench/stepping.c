/* `stepping STEPS WORK`: each step uploads, runs two kernels that take time in proportion to WORK,
 * and reads the result. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include <stdlib.h>

enum { ITEMS = 1024, ROUNDS_FOR_ONE = 8 };

static const char *source = "#define KERNEL(name) kernel void name(global float *x, int rounds) {"
                            "  float value = x[get_global_id(0)];"
                            "  for (int at = 0; at < rounds; at++) value = value * 0.5f + 1;"
                            "  x[get_global_id(0)] = value; }\n"
                            "KERNEL(forward) KERNEL(backward)\n";

int main(int count, char **words) {
  static float values[ITEMS];
  cl_platform_id platform = NULL;
  cl_device_id device = NULL;
  if (count != 3 || clGetPlatformIDs(1, &platform, NULL) ||
      clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
    return EXIT_FAILURE;
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  cl_int status = clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
  cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof values, NULL, NULL);
  cl_kernel kernels[] = {clCreateKernel(program, "forward", NULL),
                         clCreateKernel(program, "backward", NULL)};
  cl_int rounds = ROUNDS_FOR_ONE * (cl_int)strtol(words[2], NULL, 10);
  for (long step = strtol(words[1], NULL, 10); step > 0 && !status; step--) {
    status |=
        clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, sizeof values, values, 0, NULL, NULL);
    for (size_t at = 0; at < 2; at++) {
      clSetKernelArg(kernels[at], 0, sizeof(cl_mem), (const void *)&buffer);
      clSetKernelArg(kernels[at], 1, sizeof rounds, &rounds);
      status |= clEnqueueNDRangeKernel(queue, kernels[at], 1, NULL, &(size_t){ITEMS}, NULL, 0, NULL,
                                       NULL);
    }
    status |= clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL);
  }
  return status ? EXIT_FAILURE : EXIT_SUCCESS;
}
