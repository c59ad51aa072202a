/* libgputap_hsa_system.so. While it is dormant, it leaves the runtime's tables as they are. */
#include "recorder/dormant.h"
#include "base/macros.h"

#include <stddef.h>
#include <stdint.h>

EXPORTED bool OnLoad(const void *root, uint64_t version, uint64_t failed_count,
                     const char *const *failed_names);
EXPORTED void OnUnload(void);

bool OnLoad(const void *root, uint64_t version, uint64_t failed_count,
            const char *const *failed_names) {
  __typeof__(&OnLoad) load = (__typeof__(load))dormant_wake("OnLoad", __builtin_return_address(0));
  return !load || load(root, version, failed_count, failed_names);
}

void OnUnload(void) {
  any_function unload = dormant_wake("OnUnload", NULL);
  if (unload)
    unload();
}
