/* Gets the table through which librocprofiler-sdk-roctx makes its calls. */
#pragma once

#include <stdint.h>

/* More functions follow these. */
struct roctx_table {
  uint64_t bytes;
  void (*mark)(const char *name);
  int (*push)(const char *name);
  int (*pop)(void);
  uint64_t (*start)(const char *name);
  void (*stop)(uint64_t id);
};

enum { ROCTX_CAUSE_SIZE = 512 };

/* Succeeds once at most. Otherwise it returns NULL, and writes words to follow the library's name.
 * Calls must not overlap. */
struct roctx_table *roctx_table_of(void *library, char cause[ROCTX_CAUSE_SIZE]);
