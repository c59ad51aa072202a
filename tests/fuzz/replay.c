/* Gives files to a fuzz target, where there is no libFuzzer. */
#include "base/files.h"
#include "tests/fuzz/fuzz.h"

#include <stdio.h>
#include <stdlib.h>

enum { LARGEST_INPUT = 1 << 20 };

int main(int count, char **paths) {
  for (int at = 1; at < count; at++) {
    size_t length = 0;
    char *bytes = read_file(paths[at], LARGEST_INPUT, &length);
    REQUIRE(bytes);
    LLVMFuzzerTestOneInput((const uint8_t *)bytes, length);
    free(bytes);
    printf("replayed %s\n", paths[at]);
  }
  return EXIT_SUCCESS;
}
