/* Programs whose figures are easy to get wrong. */
#include "tests/programs/rig.h"

SCENARIO(asks_too_much) {
  enum { ONLY_ON_NVIDIA = 0x4000 };
  struct rig rig = rig_on(0, 0);
  cl_uint answer = 0;
  OK(clGetDeviceInfo(rig.device, ONLY_ON_NVIDIA, sizeof answer, &answer, NULL) == CL_SUCCESS);
  launch(rig.queue, rig.alpha, NULL, NULL);
  OK(clFinish(rig.queue));
  rig_release(&rig);
}

SCENARIO(one_by_one) {
  struct rig rig = rig_on(0, 0);
  printf("ready %d\n", getpid());
  fflush(stdout);
  for (;;) {
    launch(rig.queue, rig.alpha, NULL, NULL);
    OK(clFinish(rig.queue));
  }
}

/* Maps a buffer, reads it and enqueues a marker, again and again. */
SCENARIO(maps_and_reads) {
  struct rig rig = rig_on(0, 0);
  printf("ready %d\n", getpid());
  fflush(stdout);
  for (int word = 0;; usleep(1000)) {
    void *mapped = CL(clEnqueueMapBuffer)(rig.queue, rig.buffer, CL_TRUE, CL_MAP_READ, 0,
                                          sizeof word, 0, NULL, NULL, NULL);
    OK(CL(clEnqueueUnmapMemObject)(rig.queue, rig.buffer, mapped, 0, NULL, NULL));
    OK(CL(clEnqueueMarkerWithWaitList)(rig.queue, 0, NULL, NULL));
    OK(CL(clEnqueueReadBuffer)(rig.queue, rig.buffer, CL_TRUE, 0, sizeof word, &word, 0, NULL,
                               NULL));
  }
}
