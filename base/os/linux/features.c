#include "base/os/features.h"

#include <stddef.h>

const char *os_refusal_of(enum feature feature) {
  (void)feature;
  return NULL;
}
