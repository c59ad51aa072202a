/* A bank of phase oscillators is advanced by a helper that waits on each launch's event.
 *
 * cause: waits
 * library: none
 */
#include "../_setup.h"

static const char *src = "kernel void tick(global uint *p, uint t) {\n"
                         "  int i = get_global_id(0);\n"
                         "  p[i] = p[i] * 69069u + t + i;\n"
                         "}\n";

static void launch(cl_kernel k, size_t n, int sync) {
  cl_event e;
  if (clEnqueueNDRangeKernel(queue, k, 1, NULL, &n, &n, 0, NULL, &e))
    exit(1);
  if (sync)
    clWaitForEvents(1, &e); /* cause */
  clReleaseEvent(e);
}

int main(int argc, char **argv) {
  bool slow = set_up(argc, argv);
  cl_program prog = clCreateProgramWithSource(context, 1, &src, NULL, NULL);
  check(clBuildProgram(prog, 1, &device, "", NULL, NULL));
  static cl_uint h[256];
  cl_mem p = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof h, h, NULL);
  cl_kernel k = clCreateKernel(prog, "tick", NULL);
  clSetKernelArg(k, 0, sizeof p, &p);
  for (cl_uint second = 0; second < 130; second++) {
    for (cl_uint ms = 0; ms < 200; ms++) {
      cl_uint t = second * 200 + ms;
      clSetKernelArg(k, 1, sizeof t, &t);
      launch(k, 256, slow); /* cause */
    }
    clFinish(queue);
  }
  clEnqueueReadBuffer(queue, p, CL_TRUE, 0, sizeof h, h, 0, NULL, NULL);
  double sum = 0;
  for (int i = 0; i < 256; i++)
    sum += h[i];
  printf("checksum %.0f\n", sum);
  return 0;
}
