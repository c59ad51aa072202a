/* What passes between the stand-ins for rocprofiler-register, rocprofiler-sdk and its ROCTX. */
#pragma once

#include "base/macros.h"

#include <stdint.h>

enum { SUCCESS, NO_TOOLS, DEADLOCK, RECEIVER_FAILED = 6 };

EXPORTED int rocprofiler_register_library_api_table(const char *name, uint32_t (*import)(void),
                                                    uint32_t version, void **tables, uint64_t count,
                                                    uint64_t *id);
EXPORTED int rocprofiler_register_invoke_nonpropagated_registrations(void);
EXPORTED int rocprofiler_register_invoke_all_registrations(void);
EXPORTED int rocprofiler_set_api_table(const char *name, uint64_t version, uint64_t instance,
                                       void **tables, uint64_t count);

struct core_table {
  uint64_t bytes;
  void (*mark)(const char *name);
  int (*push)(const char *name);
  int (*pop)(void);
  uint64_t (*start)(const char *name);
  void (*stop)(uint64_t id);
  int (*thread_id)(uint64_t *id);
};
