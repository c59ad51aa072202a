/* The real CUPTI opens its counter library with RTLD_DEEPBIND, at which sanitizers end the program.
 * Without that flag, the counter tests can run under them. */
#include "base/macros.h"
#include "recorder/libraries.h"

#include <dlfcn.h>

EXPORTED void *dlopen(const char *file, int mode) {
  __typeof__(&dlopen) next = (__typeof__(next))function_at(dlsym(RTLD_NEXT, "dlopen"));
  return next(file, mode & ~RTLD_DEEPBIND);
}
