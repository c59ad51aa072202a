#include "options/home.h"

#include "base/environment.h"
#include "base/files.h"
#include "base/os/paths.h"
#include "base/os/processes.h"

#include <stdlib.h>
#include <string.h>

/* The directory that a path's first part stands for, as a new string; or NULL. */
static char *home_named(const char *part) {
  if (strcmp(part, "~") != 0 && strcmp(part, "$HOME") != 0 && strcmp(part, "${HOME}") != 0)
    return *part == '~' ? os_home_directory(part + 1) : NULL;
  const char *home = variable_or("HOME", NULL);
  return home ? strdup(home) : os_home_directory(NULL);
}

static char *with_home(const char *path, bool doubles_percent_signs) {
  const char *rest = path + strcspn(path, "/");
  char *part = strndup(path, (size_t)(rest - path));
  char *home = part ? home_named(part) : NULL;
  free(part);
  if (!home)
    return strdup(path);
  char *whole = malloc(2 * strlen(home) + strlen(rest) + 1);
  char *out = whole;
  for (const char *at = home; whole && *at; at++) {
    *out++ = *at;
    if (*at == '%' && doubles_percent_signs)
      *out++ = '%';
  }
  rest += *rest && ends_with(home, "/");
  if (whole)
    memcpy(out, rest, strlen(rest) + 1);
  free(home);
  return whole;
}

static char *expand(const char *typed, bool doubles_percent_signs) {
  char *path = strdup(typed);
  char *whole = path ? with_home(os_use_slashes(path), doubles_percent_signs) : NULL;
  free(path);
  return whole ? os_use_slashes(whole) : NULL;
}

char *home_expand(const char *path) {
  return expand(path, false);
}

char *home_expand_output_name(const char *pattern) {
  return expand(pattern, true);
}
