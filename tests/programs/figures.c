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
