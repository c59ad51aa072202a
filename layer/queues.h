/* Command queues. Each gets profiling turned on, and the program is never shown that. */
#pragma once

#include "layer/device_clocks.h"
#include "layer/driver.h"

#include <stdbool.h>

struct pending;

/* A queue's part of the backlog, which pending.h describes. */
struct queue_commands {
  struct pending *first;
  struct pending *last;
  size_t unrecorded;
  uint64_t newest;
  uint64_t searched_at;
  cl_event barrier; /* the latest in an out-of-order queue, while it is unrecorded */
  unsigned visitors;
  struct opencl_queue *previous_queue;
  struct opencl_queue *next_queue;
};

/* One per handle value, never freed: events can outlive their queue, and drivers reuse handles.
 * The layer's lock guards every field. */
struct opencl_queue {
  cl_command_queue handle;
  uint64_t id; /* 0 until described in the result file */
  struct clock_check *clock;
  /* The latest description of this handle, which may be an earlier queue's. */
  struct {
    uint64_t id;
    uint64_t expiry;
    uint64_t hash; /* of its fields */
  } described;
  bool out_of_order;
  bool profiling_hidden;
  bool properties_replaced;
  cl_queue_properties *properties; /* as the program gave them */
  size_t properties_size;
  struct queue_commands commands;
};

typedef cl_command_queue (*queue_constructor)(cl_context, cl_device_id, const cl_queue_properties *,
                                              cl_int *);

cl_command_queue queue_create(__typeof__(driver.clCreateCommandQueue) real, cl_context context,
                              cl_device_id device, cl_command_queue_properties properties,
                              cl_int *status);
cl_command_queue queue_create_with_properties(queue_constructor real, cl_context context,
                                              cl_device_id device,
                                              const cl_queue_properties *properties,
                                              cl_int *status);
cl_int queue_get_info(__typeof__(driver.clGetCommandQueueInfo) real, cl_command_queue handle,
                      cl_command_queue_info name, size_t size, void *value, size_t *size_needed);
cl_int queue_set_property(__typeof__(driver.clSetCommandQueueProperty) real,
                          cl_command_queue handle, cl_command_queue_properties properties,
                          cl_bool enable, cl_command_queue_properties *old_properties);

/* With the lock held. NULL for a handle never seen. */
struct opencl_queue *queue_find(cl_command_queue handle);
/* Without the lock. Describes a valid queue on first use. NULL if it cannot be kept. */
struct opencl_queue *queue_in_use(cl_command_queue handle);
bool queue_hides_profiling(cl_command_queue handle);
