#include "options/output_name.h"

#include "base/environment.h"
#include "base/files.h"
#include "base/macros.h"
#include "base/os/machine.h"
#include "base/os/paths.h"
#include "base/os/processes.h"
#include "format/records.h"
#include "options/job.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NO_VALUE "unknown"

enum { LONGEST_WORD = 256 };

/* The length of the placeholder that starts at a '%'; 0 if there is none. */
static size_t placeholder_length(const char *at) {
  if (at[1] && strchr("hpru%", at[1]))
    return 2;
  size_t close = strcspn(at, "}");
  return starts_with(at, "%q{") && close > strlen("%q{") && at[close] ? close + 1 : 0;
}

bool output_name_is_valid(const char *pattern) {
  for (const char *at = pattern; (at = strchr(at, '%')); at += placeholder_length(at))
    if (!placeholder_length(at))
      return false;
  return true;
}

/* `word` is room for it. */
static const char *value_of(const char *placeholder, size_t length, char word[LONGEST_WORD]) {
  switch (placeholder[1]) {
  case 'h':
    os_host_name(word, LONGEST_WORD);
    make_safe_for_file_name(word);
    return *word ? word : NO_VALUE;
  case 'p':
    snprintf(word, LONGEST_WORD, "%" PRIu32, os_process_id());
    return word;
  case 'u':
    snprintf(word, LONGEST_WORD, "%" PRIu32, os_user_id());
    return word;
  case 'r': {
    uint64_t rank = job_from_environment().rank;
    snprintf(word, LONGEST_WORD, "%" PRIu64, rank);
    return rank == GTAP_UNKNOWN ? NO_VALUE : word;
  }
  case 'q':
    snprintf(word, LONGEST_WORD, "%.*s", (int)(length - strlen("%q{}")),
             placeholder + strlen("%q{"));
    return variable_or(word, NO_VALUE);
  default:
    return "%";
  }
}

char *output_name_expand(const char *pattern) {
  char *name = strdup("");
  for (const char *at = pattern; name && *at;) {
    char word[LONGEST_WORD];
    size_t length = *at == '%' ? placeholder_length(at) : 0;
    size_t plain = length ? 0 : 1 + strcspn(at + 1, "%");
    char *start = name;
    if (asprintf(&name, "%s%.*s%s", start, (int)plain, at,
                 length ? value_of(at, length, word) : "") < 0)
      name = NULL;
    KEEPING_ERRNO(free(start));
    at += length + plain;
  }
  return name ? os_use_slashes(name) : NULL;
}

char *output_name_resolve(const char *pattern) {
  char *name = output_name_expand(pattern);
  char *path = name ? os_absolute_path(name) : NULL;
  KEEPING_ERRNO(free(name));
  return path;
}
