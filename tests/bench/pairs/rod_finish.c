/* Heat spreads along a rod. The host waits after every step, though it needs only the last.

   cause: waits
   library: none
*/
#include "_setup.h"

enum { CELLS = 1 << 16, STEPS = 40000 };

static const char source[] = "kernel void diffuse(global const float *old, global float *new) {\n"
                             "  size_t i = get_global_id(0) + 1;\n"
                             "  new[i] = old[i] + 0.25f * (old[i - 1] - 2 * old[i] + old[i + 1]);\n"
                             "}\n";

static float rod[CELLS + 2];

int main(int argc, char **argv) {
  bool slow = set_up(argc, argv);
  cl_kernel diffuse = build_kernel(source, "diffuse");
  fill_randomly(rod, CELLS + 2);
  cl_mem rods[] = {buffer_of(rod, sizeof rod), buffer_of(rod, sizeof rod)};

  size_t cells = CELLS;
  for (int step = 0; step < STEPS; step++) {
    set_buffer(diffuse, 0, rods[step % 2]);
    set_buffer(diffuse, 1, rods[1 - step % 2]);
    check(clEnqueueNDRangeKernel(queue, diffuse, 1, NULL, &cells, NULL, 0, NULL, NULL));
    if (slow)
      check(clFinish(queue)); /* cause */
  }

  check(clEnqueueReadBuffer(queue, rods[STEPS % 2], CL_TRUE, 0, sizeof rod, rod, 0, NULL, NULL));
  printf("checksum %.6g\n", sum_of(rod, CELLS));
}
