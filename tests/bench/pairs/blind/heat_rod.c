/* A heat solver brings the whole field home in each step to set two boundary cells and sends it
 * back.
 *
 * cause: round-trips
 * library: none
 */
#include "../_setup.h"

static const char *src = "kernel void diffuse(global const float *a, global float *b) {\n"
                         "  size_t i = get_global_id(0);\n"
                         "  b[i + 1] = .25f * (a[i] + a[i + 2]) + .5f * a[i + 1];\n"
                         "}\n"
                         "kernel void edges(global float *b, int n, float v) {\n"
                         "  b[0] = v;\n"
                         "  b[n - 1] = b[n - 2];\n"
                         "}\n";

int main(int argc, char **argv) {
  bool slow = set_up(argc, argv);
  cl_program prog = clCreateProgramWithSource(context, 1, &src, NULL, NULL);
  check(clBuildProgram(prog, 1, &device, "", NULL, NULL));
  cl_uint n = (1 << 21) + 2;
  size_t inner = n - 2, one = 1, bytes = n * sizeof(float);
  float *h = malloc(bytes);
  for (cl_uint i = 0; i < n; i++)
    h[i] = (float)(i % 17);
  cl_mem u[2];
  for (int i = 0; i < 2; i++)
    u[i] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, h, NULL);
  cl_kernel k = clCreateKernel(prog, "diffuse", NULL), e = clCreateKernel(prog, "edges", NULL);
  for (int s = 0; s < 800; s++) {
    cl_mem from = u[s & 1], to = u[!(s & 1)];
    float heater = (float)(100 + s % 10);
    clSetKernelArg(k, 0, sizeof from, &from);
    clSetKernelArg(k, 1, sizeof to, &to);
    clEnqueueNDRangeKernel(queue, k, 1, NULL, &inner, NULL, 0, NULL, NULL);
    if (slow) {
      clEnqueueReadBuffer(queue, to, CL_TRUE, 0, bytes, h, 0, NULL, NULL); /* cause */
      h[0] = heater;
      h[n - 1] = h[n - 2];
      clEnqueueWriteBuffer(queue, to, CL_FALSE, 0, bytes, h, 0, NULL, NULL); /* cause */
    } else {
      clSetKernelArg(e, 0, sizeof to, &to);
      clSetKernelArg(e, 1, sizeof n, &n);
      clSetKernelArg(e, 2, sizeof heater, &heater);
      clEnqueueNDRangeKernel(queue, e, 1, NULL, &one, NULL, 0, NULL, NULL);
    }
  }
  clEnqueueReadBuffer(queue, u[0], CL_TRUE, 0, bytes, h, 0, NULL, NULL);
  double sum = 0;
  for (cl_uint i = 0; i < n; i++)
    sum += h[i];
  printf("checksum %.0f\n", sum);
  return 0;
}
