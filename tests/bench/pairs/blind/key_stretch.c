/* Every long hashing round is followed by a needless clFinish and a one-word progress read, which
 * cost next to nothing.
 *
 * cause: none
 * library: none
 */
#include "../_setup.h"

static const char *src = "kernel void stretch(global uint *a) {\n"
                         "  int i = get_global_id(0);\n"
                         "  uint x = a[i];\n"
                         "  for (int j = 0; j < 500; j++)\n"
                         "    x = (x ^ (x >> 13)) * 1664525u + j;\n"
                         "  a[i] = x;\n"
                         "}\n";

int main(int argc, char **argv) {
  bool slow = set_up(argc, argv);
  cl_program prog = clCreateProgramWithSource(context, 1, &src, NULL, NULL);
  check(clBuildProgram(prog, 1, &device, "", NULL, NULL));
  size_t n = 65536, local = 64;
  static cl_uint h[65536];
  cl_uint peek;
  for (size_t i = 0; i < n; i++)
    h[i] = (cl_uint)i;
  cl_mem a = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof h, h, NULL);
  cl_kernel k = clCreateKernel(prog, "stretch", NULL);
  clSetKernelArg(k, 0, sizeof a, &a);
  for (int round = 0; round < 22; round++) {
    clEnqueueNDRangeKernel(queue, k, 1, NULL, &n, &local, 0, NULL, NULL);
    if (slow) {
      clFinish(queue);
      clEnqueueReadBuffer(queue, a, CL_TRUE, 0, sizeof peek, &peek, 0, NULL, NULL);
    }
  }
  clEnqueueReadBuffer(queue, a, CL_TRUE, 0, sizeof h, h, 0, NULL, NULL);
  double sum = 0;
  for (size_t i = 0; i < n; i++)
    sum += h[i];
  printf("checksum %.0f\n", sum);
  return 0;
}
