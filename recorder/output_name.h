/* The output directory's name may hold %h (host), %p (process id), %r (rank), %q{VARIABLE} and %%.
 */
#pragma once

#include <stdbool.h>

bool output_name_is_valid(const char *pattern);

/* Both return a new string, or NULL without memory. What has no value reads "unknown". */
char *output_name_expand(const char *pattern);
/* The pattern that expands to exactly `path`. */
char *output_name_literal(const char *path);
