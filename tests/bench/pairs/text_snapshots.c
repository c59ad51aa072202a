/* A reaction front moves along a tube, and snapshots are saved as text while the device idles; the
   fix saves them in binary. The host also waits after every step, which costs less and stays.

   cause: host
   library: none
*/
#include "_setup.h"

enum { CELLS = 1 << 18, SNAPSHOTS = 50, STEPS_BETWEEN = 200 };

static const char source[] =
    "kernel void react(global const float *old, global float *new) {\n"
    "  size_t i = get_global_id(0) + 1;\n"
    "  float u = old[i];\n"
    "  new[i] = u + 0.2f * (old[i - 1] - 2 * u + old[i + 1]) + 1e-4f * u * (1 - u);\n"
    "}\n";

static float tube[CELLS + 2];

static void save(bool as_text) {
  FILE *file = tmpfile();
  if (!file)
    exit(1);
  if (as_text) {
    for (int i = 1; i <= CELLS; i++)    /* cause */
      fprintf(file, "%.9g\n", tube[i]); /* cause */
  } else {
    fwrite(&tube[1], sizeof *tube, CELLS, file);
  }
  fclose(file);
}

int main(int argc, char **argv) {
  bool slow = set_up(argc, argv);
  cl_kernel react = build_kernel(source, "react");
  fill_randomly(tube, CELLS + 2);
  cl_mem tubes[] = {buffer_of(tube, sizeof tube), buffer_of(tube, sizeof tube)};

  size_t cells = CELLS;
  for (int snapshot = 0; snapshot < SNAPSHOTS; snapshot++) {
    for (int step = 0; step < STEPS_BETWEEN; step++) {
      set_buffer(react, 0, tubes[step % 2]);
      set_buffer(react, 1, tubes[1 - step % 2]);
      check(clEnqueueNDRangeKernel(queue, react, 1, NULL, &cells, NULL, 0, NULL, NULL));
      check(clFinish(queue));
    }
    check(clEnqueueReadBuffer(queue, tubes[0], CL_TRUE, 0, sizeof tube, tube, 0, NULL, NULL));
    save(slow); /* cause */
  }
  printf("checksum %.6g\n", sum_of(tube, CELLS));
}
