/* Memory that the driver frees later than the program lets go of it, once its commands have run.
 * The driver says so on a thread of its own, and the record is left to one of the program's. */
#pragma once

#include "layer/driver.h"
#include "recorder/allocations.h"

struct object_storage {
  struct allocation allocation;
  uintptr_t host; /* where it starts, if it is the program's own memory; else 0 */
};

/* As allocation_changed. Bytes that another object lies over too make no change. */
void object_storage_changed(const struct call *call, bool freed, struct object_storage storage);

/* Each returns false if the driver will not tell. */
bool destruction_await_object(cl_mem memory, struct object_storage storage);
bool destruction_await_event(cl_event event, struct allocation allocation);

/* From now on both return false. */
void destruction_stop_awaiting(void);

extern HIDDEN struct destroyed *destroyed_lately;

void destruction_record_all(const struct call *call);

/* Counts what has been freed since. Nothing is dated later than `call`. */
static inline void destruction_record(const struct call *call) {
  if (LOAD_RELAXED(destroyed_lately))
    destruction_record_all(call);
}
