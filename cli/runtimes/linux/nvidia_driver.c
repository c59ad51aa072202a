#include "cli/runtimes/nvidia_driver.h"

#include "base/files.h"
#include "cli/doctor/linux/device_nodes.h"

#include <string.h>
#include <unistd.h>

const char what_cuda_needs[] = "It needs /dev/nvidiactl and a GPU's own node.";

bool check_nvidia_driver(struct examination *examination) {
  OWNED char *driver = read_file("/proc/driver/nvidia/version", 256, NULL);
  if (driver)
    add_check(examination, "driver", VERDICT_OK, NULL, "%.*s", (int)strcspn(driver, "\n"), driver);
  else
    add_check(examination, "driver", VERDICT_ABSENT, NULL, "the nvidia module is not loaded");
  bool has_device = check_device_nodes(examination, "/dev/nvidiactl") &&
                    check_device_nodes(examination, "/dev/nvidia[0-9]*");
  if (!has_device)
    add_check(examination, "device node", driver ? VERDICT_WARNING : VERDICT_ABSENT,
              driver ? "In a container, pass --gpus all." : NULL, "there is no /dev/nvidia0");
  return has_device;
}

void check_nvidia_counters(struct examination *examination) {
  OWNED char *parameters = read_file("/proc/driver/nvidia/params", 1 << 16, NULL);
  if (!parameters)
    add_check(examination, "counters", VERDICT_ABSENT, NULL,
              "the NVIDIA driver's parameters cannot be read");
  else if (strstr(parameters, "RmProfilingAdminOnly: 1") && geteuid() != 0)
    add_check(examination, "counters", VERDICT_WARNING,
              "Timings work all the same. For counters, load the driver with "
              "NVreg_RestrictProfilingToAdminUsers=0.",
              "hardware counters are for administrators only");
  else
    add_check(examination, "counters", VERDICT_OK, NULL,
              "the driver does not bar you from hardware counters");
}
