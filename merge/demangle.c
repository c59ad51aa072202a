#include "merge/demangle.h"

#include "base/files.h"
#include "support/alloc.h"

#include <string.h>

/* From libc++abi or libstdc++, whose header is not C. */
char *__cxa_demangle(const char *name, char *buffer, size_t *length, int *status); // NOLINT

/* Without the prefix, a kernel called "f" would come back as "float". */
char *demangle(const char *symbol) {
  char *name = starts_with(symbol, "_Z") ? __cxa_demangle(symbol, NULL, NULL, &(int){0}) : NULL;
  return name ? name : must(strdup(symbol));
}
