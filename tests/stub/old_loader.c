/* Stands in for a loader from before layers: it offers one platform, and reads no variable. */
#include "base/macros.h"

EXPORTED int clGetPlatformIDs(unsigned room, void *platforms, unsigned *count);

int clGetPlatformIDs(unsigned room, void *platforms, unsigned *count) {
  (void)room;
  (void)platforms;
  *count = 1;
  return 0;
}
