/* Memory objects and shared pointers: what is allocated, and how many bytes a command moves.
 * Sizes that cannot be had are GTAP_UNKNOWN. */
#pragma once

#include "layer/destruction.h"

/* Memory from another API or process is not this program's to count. */
bool memory_is_imported(const cl_mem_properties *properties);
void memory_created(const struct call *call, cl_mem memory);
void memory_image_created(const struct call *call, cl_mem image, const cl_image_desc *description);
/* An object without storage of its own, which keeps `parent` alive. */
void memory_view_created(cl_mem view, cl_mem parent);
/* With cl_pocl_content_size, another buffer says how much of `buffer` the driver has to move. */
void memory_set_content_size(cl_mem buffer, cl_mem content_size);
void memory_retained(cl_mem memory);
/* Before the driver's release, after which another thread may get the same handle. */
void memory_releasing(const struct call *call, cl_mem memory);

/* Memory that the program knows by its address. `device` may be NULL. */
void memory_allocated(const struct call *call, const void *pointer, size_t size,
                      enum gtap_memory_space space, cl_device_id device);
/* A command will free them. `event` is where its event is, or NULL. */
void memory_free_enqueued(const struct call *call, void *const *pointers, cl_uint count,
                          const cl_event *event);

/* Returns `bytes`, and remembers them for the matching unmap. */
uint64_t memory_mapped(const void *pointer, uint64_t bytes);
uint64_t memory_unmapped(const void *pointer);

enum gtap_command_kind memory_copy_kind(cl_mem target, cl_mem source);

/* `bytes`, unless the buffer has a content size, which only the device knows. */
uint64_t bytes_from(cl_mem source, uint64_t bytes);
uint64_t region_volume(const size_t *region);
uint64_t image_bytes(cl_mem image, const size_t *region);
uint64_t objects_bytes(const cl_mem *objects, cl_uint count);
uint64_t pointers_bytes(const void **pointers, const size_t *sizes, cl_uint count);
