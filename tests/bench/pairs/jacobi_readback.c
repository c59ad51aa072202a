/* Relaxes the potential on a plate. After each sweep the host reads the whole field and sends it
   back, only to hold one electrode at its voltage; the fix does that in the kernel. It also makes
   the kernel anew for each sweep, which costs far less and stays.

   cause: round-trips
   library: none
*/
#include "_setup.h"

enum { SIDE = 1026, SWEEPS = 5000, ELECTRODE = 500 * SIDE + 300 };

static const char *source =
    "kernel void sweep(global const float *old, global float *new, long held) {\n"
    "  size_t i = (get_global_id(1) + 1) * 1026 + get_global_id(0) + 1;\n"
    "  float mean = 0.25f * (old[i - 1] + old[i + 1] + old[i - 1026] + old[i + 1026]);\n"
    "  new[i] = i == held ? 100.0f : mean;\n"
    "}\n";

static float plate[SIDE * SIDE];

int main(int argc, char **argv) {
  bool slow = set_up(argc, argv);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  check(clBuildProgram(program, 1, &device, "", NULL, NULL));
  fill_randomly(plate, SIDE * SIDE);
  size_t size = sizeof plate, inner[] = {SIDE - 2, SIDE - 2};
  cl_mem old = buffer_of(plate, size), new = buffer_of(plate, size);

  cl_long held = slow ? -1 : ELECTRODE;
  for (int i = 0; i < SWEEPS; i++) {
    cl_kernel sweep = clCreateKernel(program, "sweep", NULL);
    set_buffer(sweep, 0, old);
    set_buffer(sweep, 1, new);
    check(clSetKernelArg(sweep, 2, sizeof held, &held));
    check(clEnqueueNDRangeKernel(queue, sweep, 2, NULL, inner, NULL, 0, NULL, NULL));
    check(clReleaseKernel(sweep));
    if (slow) {
      check(clEnqueueReadBuffer(queue, new, CL_TRUE, 0, size, plate, 0, NULL, NULL)); /* cause */
      plate[ELECTRODE] = 100;
      check(clEnqueueWriteBuffer(queue, new, CL_TRUE, 0, size, plate, 0, NULL, NULL)); /* cause */
    }
    cl_mem spare = old;
    old = new;
    new = spare;
  }

  check(clEnqueueReadBuffer(queue, old, CL_TRUE, 0, size, plate, 0, NULL, NULL));
  printf("checksum %.6g\n", sum_of(plate, SIDE * SIDE));
}
