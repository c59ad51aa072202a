/* Prices Asian options by Monte Carlo for a ladder of strikes. It makes its
 * kernel and buffer anew for each strike and waits, but the paths dominate.
 *
 * cause: none
 * library: none
 */
#include "../_setup.h"

enum { PATHS = 4096, STRIKES = 260 };
static const char *source = "kernel void price(global float *payoff, float strike) {\n"
                            "  uint r = (get_global_id(0) + 1) * 2654435761u;\n"
                            "  float spot = 100, mean = 0;\n"
                            "  for (int day = 0; day < 252; day++) {\n"
                            "    float z = -2;\n"
                            "    for (int k = 0; k < 4; k++) {\n"
                            "      r ^= r << 13; r ^= r >> 17; r ^= r << 5;\n"
                            "      z += r * 0x1p-32f;\n"
                            "    }\n"
                            "    spot *= exp(1e-4f + 0.022f * z);\n"
                            "    mean += spot / 252;\n"
                            "  }\n"
                            "  payoff[get_global_id(0)] = fmax(mean - strike, 0.0f);\n"
                            "}\n";

int main(int argc, char **argv) {
  bool slow = set_up(argc, argv);
  cl_program prog = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  check(clBuildProgram(prog, 1, &device, "", NULL, NULL));

  static float pay[PATHS];
  cl_kernel price = NULL;
  cl_mem out = NULL;
  size_t n = PATHS;
  double total = 0;
  for (int s = 0; s < STRIKES; s++) {
    if (slow || s == 0) {
      price = clCreateKernel(prog, "price", NULL);
      out = clCreateBuffer(context, CL_MEM_WRITE_ONLY, sizeof pay, NULL, NULL);
      clSetKernelArg(price, 0, sizeof out, &out);
    }
    float strike = 70.0f + 0.25f * (float)s;
    clSetKernelArg(price, 1, sizeof strike, &strike);
    if (clEnqueueNDRangeKernel(queue, price, 1, NULL, &n, NULL, 0, NULL, NULL))
      return 1;
    if (slow)
      clFinish(queue);
    clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof pay, pay, 0, NULL, NULL);
    for (int i = 0; i < PATHS; i++)
      total += pay[i];
    if (slow || s == STRIKES - 1) {
      clReleaseMemObject(out);
      clReleaseKernel(price);
    }
  }
  printf("checksum %.4f\n", total / PATHS);
  clReleaseProgram(prog);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return 0;
}
