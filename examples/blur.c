/* Blurs a series of pictures, slowly. docs/tutorial.md finds out why, and blur.patch is the cure.
 */
#define CL_TARGET_OPENCL_VERSION 200
#include <CL/cl.h>

#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 256, HEIGHT = 256, PIXELS = WIDTH * HEIGHT, PICTURES = 24 };

static const char *source = "kernel void blur(global const float *in, global float *out) {\n"
                            "  int at = get_global_id(1) * get_global_size(0) + get_global_id(0);\n"
                            "  int last = get_global_size(0) - 1, x = get_global_id(0);\n"
                            "  out[at] = (in[at - (x > 0)] + in[at] + in[at + (x < last)]) / 3;\n"
                            "}\n";

static cl_context context;
static cl_command_queue queue;

static void check(cl_int status, const char *step) {
  if (status != CL_SUCCESS) {
    fprintf(stderr, "blur: %s failed with OpenCL error %d\n", step, status);
    exit(EXIT_FAILURE);
  }
}

static cl_kernel build_kernel(void) {
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  check(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), "building");
  cl_kernel kernel = clCreateKernel(program, "blur", NULL);
  clReleaseProgram(program);
  return kernel;
}

static cl_mem new_picture(void) {
  return clCreateBuffer(context, CL_MEM_READ_WRITE, PIXELS * sizeof(float), NULL, NULL);
}

static void blur_picture(float *pixels) {
  const size_t bytes = PIXELS * sizeof(float);
  cl_kernel kernel = build_kernel();
  cl_mem in = new_picture();
  cl_mem out = new_picture();
  check(clEnqueueWriteBuffer(queue, in, CL_FALSE, 0, bytes, pixels, 0, NULL, NULL), "writing");
  clSetKernelArg(kernel, 0, sizeof(cl_mem), &in);
  clSetKernelArg(kernel, 1, sizeof(cl_mem), &out);
  for (size_t row = 0; row < HEIGHT; row++) {
    const size_t offset[] = {0, row};
    const size_t size[] = {WIDTH, 1};
    check(clEnqueueNDRangeKernel(queue, kernel, 2, offset, size, NULL, 0, NULL, NULL), "blurring");
    clFinish(queue);
  }
  check(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, bytes, pixels, 0, NULL, NULL), "reading");
  clReleaseMemObject(in);
  clReleaseMemObject(out);
  clReleaseKernel(kernel);
}

int main(void) {
  static float pixels[PIXELS];
  cl_platform_id platform = NULL;
  cl_device_id device = NULL;
  check(clGetPlatformIDs(1, &platform, NULL), "finding a platform");
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "finding a device");
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);

  double checksum = 0;
  for (int picture = 0; picture < PICTURES; picture++) {
    for (int at = 0; at < PIXELS; at++)
      pixels[at] = (float)((at + picture) % 251);
    blur_picture(pixels);
    checksum += pixels[PIXELS / 2 + picture];
  }
  printf("checksum %.3f\n", checksum);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return EXIT_SUCCESS;
}
