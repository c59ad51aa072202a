/* The host polls each job's event with a 25 ms sleep although a job takes a few milliseconds.
 *
 * cause: host
 * library: none
 */
#include "../_setup.h"

#include <unistd.h>

static const char *src = "kernel void job(global uint *a) {\n"
                         "  int i = get_global_id(0);\n"
                         "  uint x = a[i];\n"
                         "  for (int j = 0; j < 150; j++)\n"
                         "    x = (x ^ (x >> 13)) * 1664525u + j;\n"
                         "  a[i] = x;\n"
                         "}\n";

static int finished(cl_event e) {
  cl_int status;
  clGetEventInfo(e, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
  return status <= CL_COMPLETE;
}

int main(int argc, char **argv) {
  bool slow = set_up(argc, argv);
  cl_program prog = clCreateProgramWithSource(context, 1, &src, NULL, NULL);
  check(clBuildProgram(prog, 1, &device, "", NULL, NULL));
  size_t n = 32768;
  static cl_uint h[32768];
  for (size_t i = 0; i < n; i++)
    h[i] = (cl_uint)i;
  cl_mem a = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof h, h, NULL);
  cl_kernel k = clCreateKernel(prog, "job", NULL);
  clSetKernelArg(k, 0, sizeof a, &a);
  for (int left = 45; left > 0; left--) {
    cl_event e;
    clEnqueueNDRangeKernel(queue, k, 1, NULL, &n, NULL, 0, NULL, &e);
    clFlush(queue);
    if (slow) {
      while (!finished(e)) /* cause */
        usleep(25000);     /* cause */
    } else
      clWaitForEvents(1, &e);
    clReleaseEvent(e);
  }
  cl_uint *m = clEnqueueMapBuffer(queue, a, CL_TRUE, CL_MAP_READ, 0, sizeof h, 0, NULL, NULL, NULL);
  double sum = 0;
  for (size_t i = 0; i < n; i++)
    sum += m[i];
  clEnqueueUnmapMemObject(queue, a, m, 0, NULL, NULL);
  clFinish(queue);
  printf("checksum %.0f\n", sum);
  return 0;
}
