#include "base/plain_name.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* In the Itanium ABI an identifier follows its length. 'L' marks one with internal linkage. */
static const char *next_identifier(const char **rest, size_t *length) {
  const char *digits = *rest + (**rest == 'L');
  if (*digits < '1' || *digits > '9')
    return NULL;
  char *identifier = NULL;
  *length = strtoul(digits, &identifier, 10);
  if (strnlen(identifier, *length) < *length)
    return NULL;
  *rest = identifier + *length;
  return identifier;
}

char *plain_name_of(const char *symbol) {
  /* Each "::" takes the place of at least one digit. */
  size_t size = 2 * strlen(symbol);
  char *name = strncmp(symbol, "_Z", 2) == 0 ? malloc(size) : NULL;
  if (!name)
    return NULL;
  bool is_nested = symbol[2] == 'N';
  const char *rest = symbol + 2 + is_nested;
  size_t used = 0;
  size_t length = 0;
  for (const char *part; (is_nested || !used) && (part = next_identifier(&rest, &length));) {
    if (strncmp(part, "_GLOBAL__N", strlen("_GLOBAL__N")) == 0) /* an anonymous namespace */
      continue;
    used +=
        (size_t)snprintf(name + used, size - used, "%s%.*s", used ? "::" : "", (int)length, part);
  }
  if (used)
    return name;
  free(name);
  return NULL;
}
