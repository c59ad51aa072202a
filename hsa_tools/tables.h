/* The runtime's API tables. Their header is C++, and their layout has changed between releases. */
#pragma once

#include "hsa_tools/runtime.h"

struct table_version {
  uint32_t major;
  uint32_t bytes; /* with this header */
  uint32_t step;
  uint32_t reserved;
};

struct function_table {
  struct table_version version;
  any_function slots[];
};

struct root_table {
  struct table_version version;
  struct function_table *core;
  struct function_table *amd;
  struct function_table *finalizer;
  struct function_table *image;
};

enum { TABLE_PROBLEM_SIZE = 200 };

/* Fills real_functions. If the layout is unknown, says so in `problem` and returns false. */
bool tables_read(const struct root_table *root, char problem[TABLE_PROBLEM_SIZE]);
/* Puts the wrappers in. `hooks` is a list of lists that ends with NULL. */
void tables_hook(const struct hook *const *hooks);

/* Whether a tool that was loaded earlier had replaced the function. */
bool tables_had_tool_in(uint32_t function);
/* For a function that the collector hooks: the path of a tool that has replaced it since, or NULL.
 */
const char *tables_later_tool_in(uint32_t function);
/* Whether the runtime is newer than the collector's list of functions. */
bool tables_have_unknown_functions(void);
