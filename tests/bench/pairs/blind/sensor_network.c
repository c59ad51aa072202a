/* Runs a matched filter over bursts of samples from many sensors. Each sensor's
 * row is sent in a copy of its own.
 *
 * cause: transfers
 * library: none
 */
#include "../_setup.h"

enum { SENSORS = 1024, LEN = 128, TAPS = 32, BURSTS = 180 };
static const char *source =
    "kernel void match(global const float *x, global const float *taps,\n"
    "                  global float *best) {\n"
    "  size_t s = get_global_id(0);\n"
    "  for (int lag = 0; lag <= 128 - 32; lag++) {\n"
    "    float dot = 0;\n"
    "    for (int k = 0; k < 32; k++) dot += taps[k] * x[s * 128 + lag + k];\n"
    "    best[s] = fmax(best[s], dot);\n"
    "  }\n"
    "}\n";
static float rows[SENSORS][LEN], taps[TAPS], best[SENSORS];

static void acquire(void) {
  static unsigned state = 1;
  for (int s = 0; s < SENSORS; s++)
    for (int i = 0; i < LEN; i++) {
      state = state * 1664525u + 1013904223u;
      rows[s][i] = (float)(state >> 20) / 2048.0f - 1.0f;
    }
}

static void upload(cl_mem m, size_t at, size_t n, void *p) {
  clEnqueueWriteBuffer(queue, m, CL_TRUE, at, n, p, 0, NULL, NULL); /* cause */
}

int main(int argc, char **argv) {
  bool slow = set_up(argc, argv);
  cl_program prog = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  check(clBuildProgram(prog, 1, &device, "", NULL, NULL));
  cl_kernel match = clCreateKernel(prog, "match", NULL);
  for (int k = 0; k < TAPS; k++)
    taps[k] = sinf(0.03f * (float)(k * k));
  cl_mem mem[] = {clCreateBuffer(context, CL_MEM_READ_ONLY, sizeof rows, NULL, NULL),
                  clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof taps, taps, NULL),
                  clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof best, best, NULL)};
  for (cl_uint i = 0; i < 3; i++)
    clSetKernelArg(match, i, sizeof mem[i], &mem[i]);

  size_t n = SENSORS, row = sizeof rows[0];
  for (int b = 0; b < BURSTS; b++) {
    acquire();
    if (slow) {
      for (size_t s = 0; s < SENSORS; s++)     /* cause */
        upload(mem[0], s * row, row, rows[s]); /* cause */
    } else {
      upload(mem[0], 0, sizeof rows, rows);
    }
    if (clEnqueueNDRangeKernel(queue, match, 1, NULL, &n, NULL, 0, NULL, NULL))
      return 1;
  }
  clEnqueueReadBuffer(queue, mem[2], CL_TRUE, 0, sizeof best, best, 0, NULL, NULL);
  double total = 0;
  for (int s = 0; s < SENSORS; s++)
    total += best[s];
  printf("checksum %.3f\n", total);
  for (int i = 0; i < 3; i++)
    clReleaseMemObject(mem[i]);
  clReleaseKernel(match);
  clReleaseProgram(prog);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return 0;
}
