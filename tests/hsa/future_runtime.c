/* future_runtime LIBRARY ROOT-MAJOR AMD-MAJOR AMD-BYTES
 * Offers a tools library tables that no release has yet, and prints whether it left them alone. */
#include "recorder/libraries.h"

#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct table {
  uint32_t version[4];
  void *slots[200];
};

int main(int count, char **arguments) {
  if (count != 5)
    return EXIT_FAILURE;
  struct table core = {{2, 1016}, {0}};
  struct table amd = {
      {(uint32_t)strtoul(arguments[3], NULL, 10), (uint32_t)strtoul(arguments[4], NULL, 10)}, {0}};
  struct table root = {{(uint32_t)strtoul(arguments[2], NULL, 10), 64}, {&core, &amd}};
  const struct table before = amd;
  bool (*load)(void *, uint64_t, uint64_t, void *) =
      (__typeof__(load))function_at(dlsym(dlopen(arguments[1], RTLD_NOW), "OnLoad"));
  bool accepted = load(&root, root.version[0], 0, NULL);
  printf("accepted %d, untouched %d\n", accepted, memcmp(&before, &amd, sizeof amd) == 0);
  return EXIT_SUCCESS;
}
