/* Adds up the sunlight on a terrain through a day, one pass over the height
 * map for each position of the sun.
 *
 * cause: objects
 * library: none
 */
#include "../_setup.h"

enum { W = 3072, N = W * W, SUNS = 110 };
static const char *source =
    "kernel void shade(global const float *h, global float *lit, float2 sun,\n"
    "                  int w) {\n"
    "  size_t i = get_global_id(0);\n"
    "  float slope = sun.x * (h[i + 1] - h[i]) + 0.3f * (h[i + w] - h[i]);\n"
    "  lit[i] = sun.y > slope ? sun.y - slope : 0.0f;\n"
    "}\n"
    "kernel void add(global const float *lit, global float *sum) {\n"
    "  sum[get_global_id(0)] += lit[get_global_id(0)];\n"
    "}\n";
static float height[N + W], dose[N];

int main(int argc, char **argv) {
  bool slow = set_up(argc, argv);
  cl_program prog = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  check(clBuildProgram(prog, 1, &device, "", NULL, NULL));
  cl_kernel shade = clCreateKernel(prog, "shade", NULL);
  cl_kernel add = clCreateKernel(prog, "add", NULL);
  for (int i = 0; i < N + W; i++)
    height[i] = 1e-3f * (float)((i % W % 192) * (i / W % 256));
  cl_mem_flags rw = CL_MEM_READ_WRITE, copy = rw | CL_MEM_COPY_HOST_PTR;
  cl_mem h = clCreateBuffer(context, copy, sizeof height, height, NULL);
  cl_mem sum = clCreateBuffer(context, copy, sizeof dose, dose, NULL);
  cl_mem lit = slow ? NULL : clCreateBuffer(context, rw, sizeof dose, NULL, NULL);
  size_t n = N;
  cl_int w = W;
  clSetKernelArg(shade, 0, sizeof h, &h);
  clSetKernelArg(shade, 3, sizeof w, &w);
  clSetKernelArg(add, 1, sizeof sum, &sum);

  for (int s = 0; s < SUNS; s++) {
    float hour = 3.14159f * ((float)s + 0.5f) / SUNS;
    cl_float2 sun = {{cosf(hour), sinf(hour)}};
    if (slow)
      lit = clCreateBuffer(context, rw, sizeof dose, NULL, NULL); /* cause */
    clSetKernelArg(shade, 1, sizeof lit, &lit);
    clSetKernelArg(shade, 2, sizeof sun, &sun);
    clSetKernelArg(add, 0, sizeof lit, &lit);
    if (clEnqueueNDRangeKernel(queue, shade, 1, NULL, &n, NULL, 0, NULL, NULL) ||
        clEnqueueNDRangeKernel(queue, add, 1, NULL, &n, NULL, 0, NULL, NULL))
      return 1;
    clFinish(queue);
    if (slow || s == SUNS - 1)
      clReleaseMemObject(lit); /* cause */
  }
  clEnqueueReadBuffer(queue, sum, CL_TRUE, 0, sizeof dose, dose, 0, NULL, NULL);
  double total = 0;
  for (int i = 0; i < N; i++)
    total += dose[i];
  printf("checksum %.4f\n", total / N);
  clReleaseMemObject(h);
  clReleaseMemObject(sum);
  clReleaseKernel(shade);
  clReleaseKernel(add);
  clReleaseProgram(prog);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return 0;
}
