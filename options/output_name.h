/* The output directory's name may hold %h (host), %p (process id), %r (rank), %u (user id),
 * %q{VARIABLE} and %%.
 */
#pragma once

#include <stdbool.h>

bool output_name_is_valid(const char *pattern);

/* These return a new string, or NULL without memory. What has no value reads "unknown". */
char *output_name_expand(const char *pattern);
/* The same as an absolute path. Sets errno on failure. */
char *output_name_resolve(const char *pattern);
