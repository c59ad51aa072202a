/* Stands in for rocprofiler-sdk. It prints the tables that it gets, and ROCTX's marks. */
#include "tests/hsa/rocprofiler/rocprofiler.h"

#include <stdio.h>
#include <string.h>

static void (*next_mark)(const char *name);

static void mark(const char *name) {
  printf("result sdk mark %s\n", name);
  next_mark(name);
}

int rocprofiler_set_api_table(const char *name, uint64_t version, uint64_t instance, void **tables,
                              uint64_t count) {
  printf("result sdk table %s %lu %lu %lu\n", name, version, instance, count);
  if (strcmp(name, "roctx") == 0 && !next_mark) {
    struct core_table *core = tables[0];
    next_mark = core->mark;
    core->mark = mark;
  }
  return 0;
}
