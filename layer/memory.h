/* Memory objects and shared pointers: what is allocated, and how many bytes a command moves.
 * Sizes that cannot be had are GTAP_UNKNOWN. */
#pragma once

#include "layer/driver.h"
#include "recorder/allocations.h"

void memory_created(const struct call *call, cl_mem memory);
void memory_image_created(const struct call *call, cl_mem image, const cl_image_desc *description);
/* An object without storage of its own, which keeps `parent` alive. */
void memory_view_created(cl_mem view, cl_mem parent);
void memory_retained(cl_mem memory);
/* Before the driver's release, after which another thread may get the same handle. */
void memory_releasing(const struct call *call, cl_mem memory);

/* Returns `bytes`, and remembers them for the matching unmap. */
uint64_t memory_mapped(const void *pointer, uint64_t bytes);
uint64_t memory_unmapped(const void *pointer);

uint64_t region_volume(const size_t *region);
uint64_t image_bytes(cl_mem image, const size_t *region);
uint64_t objects_bytes(const cl_mem *objects, cl_uint count);
uint64_t pointers_bytes(const void **pointers, const size_t *sizes, cl_uint count);
