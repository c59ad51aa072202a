#include "hsa_tools/libraries.h"

#include "hsa_tools/callers.h"
#include "hsa_tools/hip_calls.h"
#include "hsa_tools/markers.h"
#include "hsa_tools/unseen.h"
#include "recorder/libraries.h"

void libraries_attach(void) {
  static unsigned long long searched_at;
  unsigned long long loads = os_libraries_ever_loaded();
  if (EXCHANGE(searched_at, loads) != loads) {
    callers_find_runtimes();
    hip_calls_attach();
    unseen_check_hidden_gpus(hip_calls_are_recorded());
  }
  markers_attach();
}
