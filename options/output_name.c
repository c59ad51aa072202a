#include "options/output_name.h"

#include "base/environment.h"
#include "base/files.h"
#include "base/macros.h"
#include "base/os/machine.h"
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

static void write_value(FILE *out, const char *placeholder, size_t length) {
  char word[LONGEST_WORD] = "";
  switch (placeholder[1]) {
  case 'h':
    os_host_name(word, sizeof word);
    make_safe_for_file_name(word);
    fputs(*word ? word : NO_VALUE, out);
    break;
  case 'p':
    fprintf(out, "%" PRIu32, os_process_id());
    break;
  case 'u':
    fprintf(out, "%" PRIu32, os_user_id());
    break;
  case 'r': {
    uint64_t rank = job_from_environment().rank;
    snprintf(word, sizeof word, "%" PRIu64, rank);
    fputs(rank == GTAP_UNKNOWN ? NO_VALUE : word, out);
    break;
  }
  case 'q':
    snprintf(word, sizeof word, "%.*s", (int)(length - strlen("%q{}")),
             placeholder + strlen("%q{"));
    fputs(variable_or(word, NO_VALUE), out);
    break;
  default:
    fputc('%', out);
  }
}

char *output_name_expand(const char *pattern) {
  char *name = NULL;
  size_t size = 0;
  FILE *out = open_memstream(&name, &size);
  if (!out)
    return NULL;
  for (const char *at = pattern; *at;) {
    size_t length = *at == '%' ? placeholder_length(at) : 0;
    if (length)
      write_value(out, at, length);
    else
      fputc(*at, out);
    at += length ? length : 1;
  }
  bool failed = ferror(out);
  if (fclose(out) == 0 && !failed)
    return name;
  free(name);
  errno = ENOMEM;
  return NULL;
}

char *output_name_resolve(const char *pattern) {
  char *name = output_name_expand(pattern);
  char *path = name ? absolute_path(name) : NULL;
  KEEPING_ERRNO(free(name));
  return path;
}
