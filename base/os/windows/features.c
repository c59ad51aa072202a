#include "base/os/features.h"

const char *os_refusal_of(enum feature feature) {
  static const char *const refusals[] = {
      [FEATURE_HSA] = "HSA and HIP cannot be profiled on Windows",
      [FEATURE_COUNTERS] = "hardware counters are not available on Windows",
      [FEATURE_SAMPLING] = "sampling is not available on Windows",
      [FEATURE_RCPROF] = "rcprof's flags are not available on Windows",
      [FEATURE_LOADER_CHOICE] = "choosing an OpenCL loader is not available on Windows",
      [FEATURE_CONTAINERS] = "containers and systemd cannot be set up from Windows",
      [FEATURE_PYTHON_PACKAGE] = "gputap's Python package is not available on Windows",
  };
  return refusals[feature];
}
