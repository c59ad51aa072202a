#include "tests/fuzz/fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

void broken(const char *property) {
  fprintf(stderr, "does not hold: %s\n", property);
  abort();
}

const char *scratch_file(enum scratch which, const void *bytes, size_t length) {
  static char paths[SCRATCH_COUNT][32];
  static int descriptors[SCRATCH_COUNT];
  if (!*paths[which]) {
    descriptors[which] = memfd_create("fuzz", 0);
    snprintf(paths[which], sizeof paths[which], "/proc/self/fd/%d", descriptors[which]);
  }
  REQUIRE(ftruncate(descriptors[which], 0) == 0);
  REQUIRE(pwrite(descriptors[which], bytes, length, 0) == (ssize_t)length);
  return paths[which];
}
