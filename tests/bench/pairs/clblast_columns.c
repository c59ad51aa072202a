/* Adds emissions to many short columns of air, each at its own rate. CLBlast is called once for
   each column; the fix is its batched routine.

   cause: launches
   library: clblast
*/
#include "_setup.h"

#include <clblast_c.h>

enum { COLUMNS = 1000, LEVELS = 256, STEPS = 400 };

static float sources[COLUMNS * LEVELS], amounts[COLUMNS * LEVELS], rates[COLUMNS];
static size_t offsets[COLUMNS];

int main(int argc, char **argv) {
  bool slow = set_up(argc, argv);
  fill_randomly(sources, COLUMNS * LEVELS);
  cl_mem x = buffer_of(sources, sizeof sources), y = buffer_of(amounts, sizeof amounts);
  for (size_t i = 0; i < COLUMNS; i++)
    offsets[i] = i * LEVELS;

  for (int step = 0; step < STEPS; step++) {
    fill_randomly(rates, COLUMNS);
    if (slow) {
      for (size_t i = 0; i < COLUMNS; i++) {
        size_t at = offsets[i];
        check(CLBlastSaxpy(LEVELS, rates[i], x, at, 1, y, at, 1, &queue, NULL)); /* cause */
      }
    } else {
      check(
          CLBlastSaxpyBatched(LEVELS, rates, x, offsets, 1, y, offsets, 1, COLUMNS, &queue, NULL));
    }
    check(clFinish(queue)); /* PoCL slows down greatly with a long backlog */
  }

  check(clEnqueueReadBuffer(queue, y, CL_TRUE, 0, sizeof amounts, amounts, 0, NULL, NULL));
  printf("checksum %.5g\n", sum_of(amounts, COLUMNS * LEVELS));
}
