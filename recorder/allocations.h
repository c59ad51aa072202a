/* Memory in use over time, and which allocation an address lies in. */
#pragma once

#include "recorder/call.h"

struct allocation {
  enum gtap_memory_space space;
  uint64_t device; /* its id, for device memory where the runtime tells it; else 0 */
  uint64_t handle;
  uint64_t bytes;
  uint64_t uploaded;   /* bytes of host memory that it was filled with */
  uint64_t pool_bytes; /* the size of the runtime's pool that it is from; else 0 */
  bool is_unordered;   /* the runtime reports it later, perhaps before an earlier change */
  uint32_t stack;      /* of such a one, or 0. Any other gets the calling thread's. */
};

/* Keeps the running total, and records the change if `call` is being recorded. */
void allocation_changed(const struct call *call, bool freed, const struct allocation *allocation);

/* A total that changed in a pause gets a record of no bytes at the pause's end, or memory that is
 * only held would be missing from the peak. For changes that the runtime reports late, that must
 * wait until all before `heard_until` have come. */
void allocations_restate_ordered(void);
void allocations_restate_unordered(uint64_t heard_until);
/* Writes every total, for a profile that begins here. */
void allocations_restate_now(void);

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
  uint64_t device; /* as above */
};

/* The same for memory that the program knows by its address. */
void allocation_add(const struct call *call, struct address_range range);
void allocation_add_range(const struct call *call, const void *start, size_t size,
                          enum gtap_memory_space space);
void allocation_remove_range(const struct call *call, const void *start);
/* Forgets the address, and leaves it to the caller to say when the memory is freed. */
bool allocation_take_range(const void *start, struct allocation *taken);

/* For when the runtime has gone. */
void allocations_forget(void);

/* The allocation that holds `address`. For any other memory, a host range of size 0. */
struct address_range allocation_at(const void *address);

static inline enum gtap_command_kind copy_direction(bool to_host, bool from_host) {
  if (from_host)
    return to_host ? GTAP_KIND_HOST_TO_HOST : GTAP_KIND_HOST_TO_DEVICE;
  return to_host ? GTAP_KIND_DEVICE_TO_HOST : GTAP_KIND_DEVICE_TO_DEVICE;
}

enum gtap_command_kind allocation_copy_kind(const void *target, const void *source);
