/* A two-pass filter allocates and frees its large scratch buffer in every frame.
 *
 * cause: objects
 * library: none
 */
#include "../_setup.h"

static const char *src = "kernel void expand(global const uint *a, global uint4 *t) {\n"
                         "  size_t i = get_global_id(0);\n"
                         "  t[i] = a[i] * (uint4)(1, 3, 5, 7) + (uint)i;\n"
                         "}\n"
                         "kernel void fold(global uint *a, global const uint4 *t) {\n"
                         "  size_t i = get_global_id(0);\n"
                         "  uint4 v = t[i];\n"
                         "  a[i] = v.x + (v.y ^ v.z) + (v.w >> 3);\n"
                         "}\n";

int main(int argc, char **argv) {
  bool slow = set_up(argc, argv);
  cl_program prog = clCreateProgramWithSource(context, 1, &src, NULL, NULL);
  check(clBuildProgram(prog, 1, &device, "", NULL, NULL));
  size_t n = 3 << 20;
  cl_uint *h = calloc(n, 4);
  cl_mem a = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, n * 4, h, NULL), tmp = NULL;
  cl_kernel pass[2] = {clCreateKernel(prog, "expand", NULL), clCreateKernel(prog, "fold", NULL)};
  for (int frame = 0; frame < 36; frame++) {
    if (!tmp)
      tmp = clCreateBuffer(context, CL_MEM_READ_WRITE, n * 16, NULL, NULL); /* cause */
    for (int p = 0; p < 2; p++) {
      set_buffer(pass[p], 0, a);
      set_buffer(pass[p], 1, tmp);
      clEnqueueNDRangeKernel(queue, pass[p], 1, NULL, &n, NULL, 0, NULL, NULL);
    }
    clFinish(queue);
    if (slow) {
      clReleaseMemObject(tmp); /* cause */
      tmp = NULL;
    }
  }
  clEnqueueReadBuffer(queue, a, CL_TRUE, 0, n * 4, h, 0, NULL, NULL);
  double sum = 0;
  for (size_t i = 0; i < n; i++)
    sum += h[i] & 1023;
  printf("checksum %.0f\n", sum);
  return 0;
}
