#include "cli/runtimes/nvidia_driver.h"

#include "base/os/names.h"
#include "base/os/paths.h"
#include "cli/launch/windows/dlls.h"

const char what_cuda_needs[] = "Check the GPU in Device Manager, or install its driver again.";

bool check_nvidia_driver(struct examination *examination) {
  OWNED char *path = path_in_system(CUDA_DRIVER_NAME, false);
  bool is_there = os_exists(path);
  add_check(examination, "driver", is_there ? VERDICT_OK : VERDICT_ABSENT, NULL, "%s%s",
            is_there ? "" : "there is no ", path);
  return is_there;
}

/* The machine's own checks say that there are none. */
void check_nvidia_counters(struct examination *examination) {
  (void)examination;
}
