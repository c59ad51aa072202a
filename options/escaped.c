#include "options/escaped.h"

#include "base/environment.h"

#include <stdio.h>
#include <string.h>

/* 0 if there is no code at `at`. */
static char coded_byte(const char *at) {
  if (*at != '%' || strspn(at + 1, "0123456789abcdefABCDEF") < 2)
    return 0;
  return (char)strtoul((char[]){at[1], at[2], '\0'}, NULL, 16);
}

char *escaped_variable(const char *name) {
  char whole_name[64];
  snprintf(whole_name, sizeof whole_name, "%s" ESCAPED_SUFFIX, name);
  const char *at = variable_or(whole_name, NULL);
  char *text = at ? calloc(strlen(at) + 1, 1) : NULL;
  for (char *out = text; out && *at; out++) {
    *out = coded_byte(at);
    if (*out)
      at += strlen("%XX");
    else
      *out = *at++;
  }
  return text;
}
