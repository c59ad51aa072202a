#include "cli/doctor/system.h"

#include "base/os/machine.h"

void check_system(struct examination *examination) {
  char version[128];
  os_version(version, sizeof version);
  add_check(examination, "system", VERDICT_OK, NULL, "%s", version);
  add_check(examination, "left out", VERDICT_ABSENT, NULL,
            "HSA and HIP, counters, Python lines, sampling and rcprof's flags need Linux");
}
