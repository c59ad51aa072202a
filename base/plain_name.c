#include "base/plain_name.h"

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
  if (*length >= PLAIN_NAME_SIZE || strnlen(identifier, *length) < *length)
    return NULL;
  *rest = identifier + *length;
  return identifier;
}

bool plain_name_of(const char *symbol, char name[PLAIN_NAME_SIZE]) {
  if (strncmp(symbol, "_Z", 2) != 0)
    return false;
  bool is_nested = symbol[2] == 'N';
  const char *rest = symbol + 2 + is_nested;
  size_t used = 0;
  size_t length = 0;
  for (const char *part; (is_nested || !used) && (part = next_identifier(&rest, &length));) {
    if (strncmp(part, "_GLOBAL__N", strlen("_GLOBAL__N")) == 0) /* an anonymous namespace */
      continue;
    used += (size_t)snprintf(name + used, PLAIN_NAME_SIZE - used, "%s%.*s", used ? "::" : "",
                             (int)length, part);
    if (used >= PLAIN_NAME_SIZE)
      return false;
  }
  return used;
}
