/* libgputap_cupti_system.so. While it is dormant, CUPTI is not even loaded. */
#include "recorder/dormant.h"
#include "base/macros.h"

EXPORTED int InitializeInjection(void);
EXPORTED int InitializeInjectionNvtx2(any_function export_table);
EXPORTED int InitializeInjectionNvtxExtension(void *module);

int InitializeInjection(void) {
  __typeof__(&InitializeInjection) start =
      (__typeof__(start))dormant_wake("InitializeInjection", __builtin_return_address(0));
  return start ? start() : 1;
}

int InitializeInjectionNvtx2(any_function export_table) {
  __typeof__(&InitializeInjectionNvtx2) start =
      (__typeof__(start))dormant_wake("InitializeInjectionNvtx2", __builtin_return_address(0));
  return start ? start(export_table) : 1;
}

int InitializeInjectionNvtxExtension(void *module) {
  __typeof__(&InitializeInjectionNvtxExtension) start = (__typeof__(start))dormant_wake(
      "InitializeInjectionNvtxExtension", __builtin_return_address(0));
  return start ? start(module) : 0;
}
