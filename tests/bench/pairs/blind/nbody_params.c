/* An N-body loop makes a small parameter buffer and a kernel object in each step, beside a force
 * kernel that dwarfs them.
 *
 * cause: none
 * library: none
 */
#include "../_setup.h"

static const char *src = "kernel void force(global const float2 *p, global float2 *o,\n"
                         "                  constant float *par) {\n"
                         "  int i = get_global_id(0); float2 me = p[i], f = 0;\n"
                         "  for (int j = 0; j < get_global_size(0); j++) { float2 d = p[j] - me; f "
                         "+= d / (dot(d, d) + par[1]); }\n"
                         "  o[i] = me + par[0] * f; }\n";

int main(int argc, char **argv) {
  bool slow = set_up(argc, argv);
  cl_program prog = clCreateProgramWithSource(context, 1, &src, NULL, NULL);
  check(clBuildProgram(prog, 1, &device, "", NULL, NULL));
  size_t n = 4096, local = 32;
  static float h[8192];
  float par[2] = {1e-3f, 2.0f};
  for (int i = 0; i < 8192; i++)
    h[i] = (float)(i * 7919 % 1009) / 10.0f;
  cl_mem pos[2], params = NULL;
  cl_kernel k = NULL;
  for (int i = 0; i < 2; i++)
    pos[i] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof h, h, NULL);
  for (int s = 0; s < 60; s++) {
    if (!k) {
      params =
          clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, sizeof par, par, NULL);
      k = clCreateKernel(prog, "force", NULL);
    }
    clSetKernelArg(k, 0, sizeof pos[s & 1], &pos[s & 1]);
    set_buffer(k, 1, pos[!(s & 1)]);
    clSetKernelArg(k, 2, sizeof params, &params);
    clEnqueueNDRangeKernel(queue, k, 1, NULL, &n, &local, 0, NULL, NULL);
    clFinish(queue);
    if (slow) {
      clReleaseKernel(k);
      clReleaseMemObject(params);
      k = NULL;
    }
  }
  clEnqueueReadBuffer(queue, pos[0], CL_TRUE, 0, sizeof h, h, 0, NULL, NULL);
  double sum = 0;
  for (int i = 0; i < 8192; i++)
    sum += h[i];
  printf("checksum %.0f\n", sum);
  return 0;
}
