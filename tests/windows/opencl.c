/* OpenCL programs that use Windows' own threads and errors. */
#include "base/os/windows/win32.h"
#include "tests/programs/rig.h"

static void run_kernels(const struct rig *rig, cl_command_queue queue, long count) {
  while (count-- > 0)
    launch(queue, rig->beta, NULL, NULL);
  OK(CL(clFinish)(queue));
}

/* Enough calls for many chunks. */
SCENARIO(last_errors) {
  struct rig rig = rig_on(0, 0);
  long changes = 0;
  run_kernels(&rig, rig.queue, 1);
  for (long at = 0; at < number(arguments[0]); at++) {
    errno = EDOM;
    SetLastError(ERROR_CRC);
    OK(clSetKernelArg(rig.beta, 1, sizeof(cl_int), &(cl_int){(cl_int)at}));
    changes += GetLastError() != ERROR_CRC || errno != EDOM;
  }
  printf("changes %ld\n", changes);
}

static DWORD WINAPI work_on_own_queue(void *rig) {
  cl_command_queue queue = new_queue(rig, 0);
  run_kernels(rig, queue, 25);
  return (DWORD)CL(clReleaseCommandQueue)(queue);
}

/* threads ROUNDS: eight at a time, with 25 kernels each. */
SCENARIO(threads) {
  struct rig rig = rig_on(0, 0);
  HANDLE threads[8];
  for (long round = 0; round < number(arguments[0]); round++) {
    for (size_t at = 0; at < COUNT_OF(threads); at++)
      threads[at] = CreateThread(NULL, 0, work_on_own_queue, &rig, 0, NULL);
    WaitForMultipleObjects(COUNT_OF(threads), threads, TRUE, INFINITE);
  }
}

static DWORD WINAPI work_forever(void *rig) {
  for (cl_command_queue queue = new_queue(rig, 0);;)
    run_kernels(rig, queue, 1);
  return 0;
}

/* Windows ends these threads wherever they are, before it unloads the layer. */
SCENARIO(exits_among_threads) {
  static struct rig rig;
  rig = rig_on(0, 0);
  launch(rig.queue, rig.alpha, NULL, NULL);
  OK(clFinish(rig.queue));
  for (int at = 0; at < 4; at++)
    CreateThread(NULL, 0, work_forever, &rig, 0, NULL);
  Sleep(300);
  ExitProcess(EXIT_SUCCESS);
}

/* For each line of input, runs that many kernels and answers. */
SCENARIO(serves) {
  struct rig rig = rig_on(0, 0);
  for (char line[32]; puts("ready") >= 0 && fgets(line, sizeof line, stdin);)
    run_kernels(&rig, rig.queue, number(line));
}
