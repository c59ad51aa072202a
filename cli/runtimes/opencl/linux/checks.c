#include "cli/doctor/linux/device_nodes.h"
#include "cli/runtimes/opencl/linux/setup.h"
#include "cli/runtimes/opencl/probes.h"

const char how_to_try_each_driver[] =
    "Try each driver alone, with OCL_ICD_VENDORS set to its .icd file.";

static void check_drivers(struct examination *examination, const char *loader) {
  struct registrations registrations = registered_drivers(loader);
  OWNED char *install = format_text(
      "%sIf your device has no driver, install it, or pocl-opencl-icd to run on the CPU.",
      registrations.advice);
  OWNED char *mend = format_text("%sCorrect or remove that .icd file, or reinstall its driver.",
                                 registrations.advice);
  if (!registrations.directory)
    add_check(examination, "driver", VERDICT_WARNING, NULL,
              "where this loader looks for drivers is not known");
  else if (!registrations.drivers.count)
    add_check(examination, "driver", VERDICT_ABSENT, install, "%s holds no .icd file",
              registrations.directory);
  FOR_EACH (driver, registrations.drivers)
    check_driver(examination, driver, mend);
  registrations_free(&registrations);
}

bool check_opencl_setup(struct examination *examination, const char *loader, bool has_platform) {
  (void)has_platform;
  check_drivers(examination, loader);
  check_device_nodes(examination, "/dev/dri/renderD*");
  return true;
}
