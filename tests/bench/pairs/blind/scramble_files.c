/* A per-file routine builds the same program for every file that it processes.
 *
 * cause: compiling
 * library: none
 */
#include "../_setup.h"

static const char *src = "kernel void scramble(global uint *a) {\n"
                         "  int i = get_global_id(0);\n"
                         "  uint x = a[i];\n"
                         "  for (int j = 0; j < 60; j++)\n"
                         "    x = (x ^ (x >> 13)) * 1664525u + j;\n"
                         "  a[i] = x;\n"
                         "}\n";

static cl_kernel load_kernel(const char *name) {
  cl_program p = clCreateProgramWithSource(context, 1, &src, NULL, NULL); /* cause */
  check(clBuildProgram(p, 1, &device, "", NULL, NULL));                   /* cause */
  cl_kernel k = clCreateKernel(p, name, NULL);
  clReleaseProgram(p);
  return k;
}

int main(int argc, char **argv) {
  bool slow = set_up(argc, argv);
  size_t n = 65536;
  static cl_uint h[65536];
  cl_mem a = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof h, NULL, NULL);
  cl_kernel k = NULL;
  double sum = 0;
  for (size_t file = 0; file < 32; file++) {
    for (size_t i = 0; i < n; i++)
      h[i] = (cl_uint)(i * (file + 1));
    if (slow && k) {
      clReleaseKernel(k);
      k = NULL;
    }
    if (!k)
      k = load_kernel("scramble"); /* cause */
    clEnqueueWriteBuffer(queue, a, CL_FALSE, 0, sizeof h, h, 0, NULL, NULL);
    clSetKernelArg(k, 0, sizeof a, &a);
    clEnqueueNDRangeKernel(queue, k, 1, NULL, &n, NULL, 0, NULL, NULL);
    clEnqueueReadBuffer(queue, a, CL_TRUE, 0, sizeof h, h, 0, NULL, NULL);
    for (size_t i = 0; i < n; i++)
      sum += h[i] & 255;
  }
  printf("checksum %.0f\n", sum);
  return 0;
}
