/* Memory in use over time, and which allocation an address lies in. */
#pragma once

#include "recorder/call.h"

/* Keeps the running total, and records the change if `call` is being recorded. */
void allocation_changed(const struct call *call, bool freed, enum gtap_memory_space space,
                        uint64_t handle, uint64_t bytes);

enum range_use {
  RANGE_OF_PROGRAM,
  RANGE_OF_RUNTIME, /* it counts as in use, and its records have no handle */
  RANGE_VIEW,       /* of memory that is counted elsewhere; it needs no call */
};

struct address_range {
  uintptr_t start;
  size_t size;
  enum gtap_memory_space space;
  enum range_use use;
};

/* The same for memory that the program knows by its address. */
void allocation_add(const struct call *call, struct address_range range);
void allocation_add_range(const struct call *call, const void *start, size_t size,
                          enum gtap_memory_space space);
void allocation_remove_range(const struct call *call, const void *start);

/* For when the runtime has gone. */
void allocations_forget(void);

/* The allocation that holds `address`. For any other memory, a host range of size 0. */
struct address_range allocation_at(const void *address);

enum gtap_command_kind allocation_copy_kind(const void *target, const void *source);
