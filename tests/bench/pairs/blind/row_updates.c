/* A matrix is updated with one CLBlast AXPY per short row instead of one for the whole matrix.
 *
 * cause: launches
 * library: clblast
 */
#include "../_setup.h"

#include <clblast_c.h>

int main(int argc, char **argv) {
  bool slow = set_up(argc, argv);
  enum { ROWS = 400, COLS = 48, N = ROWS * COLS };
  static float h[N];
  for (int i = 0; i < N; i++)
    h[i] = (float)(i % 7);
  cl_mem g = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof h, h, NULL);
  cl_mem w = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof h, h, NULL);
  for (int epoch = 0; epoch < 500; epoch++) {
    float rate = epoch < 250 ? 0.5f : 0.25f;
    if (slow) {
      for (size_t r = 0; r < ROWS; r++)                                                /* cause */
        check(CLBlastSaxpy(COLS, rate, g, r * COLS, 1, w, r * COLS, 1, &queue, NULL)); /* cause */
    } else if (CLBlastSaxpy(N, rate, g, 0, 1, w, 0, 1, &queue, NULL))
      return 1;
    clFinish(queue);
  }
  clEnqueueReadBuffer(queue, w, CL_TRUE, 0, sizeof h, h, 0, NULL, NULL);
  double sum = 0;
  for (int i = 0; i < N; i++)
    sum += h[i];
  printf("checksum %.0f\n", sum);
  return 0;
}
