/* Integrates batches of driven pendulums on the device and takes a periodogram
 * of each batch's final angles on the host.
 *
 * cause: waits
 * library: none
 */
#include "../_setup.h"

enum { N = 4096, BATCHES = 60, MODES = 300 };
static const char *source = "kernel void swing(global float *angle, float drive) {\n"
                            "  float x = get_global_id(0) * 5e-4f, v = 0;\n"
                            "  for (int t = 0; t < 160; t++) {\n"
                            "    v += 0.02f * (drive * cos(0.013f * t) - sin(x) - 0.1f * v);\n"
                            "    x += 0.02f * v;\n"
                            "  }\n"
                            "  angle[get_global_id(0)] = x;\n"
                            "}\n";

static double peak_power(const float *angle) {
  double peak = 0;
  for (int m = 1; m <= MODES; m++) {
    double re = 0, im = 0, omega = 0.002 * pow(m, 1.1);
    for (int i = 0; i < N; i++) {
      re += angle[i] * cos(omega * i);
      im += angle[i] * sin(omega * i);
    }
    peak = fmax(peak, hypot(re, im) / N);
  }
  return peak;
}

int main(int argc, char **argv) {
  bool slow = set_up(argc, argv);
  cl_program prog = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  check(clBuildProgram(prog, 1, &device, "", NULL, NULL));
  cl_kernel swing = clCreateKernel(prog, "swing", NULL);
  static float angle[N];
  cl_mem out = clCreateBuffer(context, CL_MEM_WRITE_ONLY, sizeof angle, NULL, NULL);
  clSetKernelArg(swing, 0, sizeof out, &out);

  size_t n = N;
  double total = 0;
  for (int b = 0; b < BATCHES; b++) {
    float drive = 0.5f + 0.01f * (float)b;
    clSetKernelArg(swing, 1, sizeof drive, &drive);
    if (clEnqueueNDRangeKernel(queue, swing, 1, NULL, &n, NULL, 0, NULL, NULL))
      return 1;
    if (slow)
      clFinish(queue); /* cause */
    else
      clFlush(queue);
    if (b > 0) /* analyse the previous batch */
      total += peak_power(angle);
    clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof angle, angle, 0, NULL, NULL);
  }
  printf("checksum %.4f\n", total + peak_power(angle));
  clReleaseMemObject(out);
  clReleaseKernel(swing);
  clReleaseProgram(prog);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return 0;
}
