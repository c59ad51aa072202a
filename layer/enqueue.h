/* What every clEnqueue* wrapper does round the real call: get an event, and hand the command on. */
#pragma once

#include "layer/commands.h"

struct opencl_command {
  enum gtap_command_kind kind;
  cl_command_queue queue;
  cl_bool blocking;
  bool after_all; /* as in struct enqueued */
  uint64_t bytes; /* of a transfer */
  cl_kernel kernel;
  cl_uint dimensions;
  const size_t *global_size;
  const size_t *group_counts; /* in its place */
  const size_t *local_size;
};

struct opencl_enqueue {
  const struct call *call;
  cl_uint wait_count;
  const cl_event *wait_list;
  cl_event *program_event; /* where the program wants the event; or NULL */
  cl_event *event;         /* for the driver: the same, or else `own_event` */
  cl_event own_event;
  struct start_elsewhere start;
};

/* A launch of no work-items runs no kernel, and only waits for its events. */
static inline enum gtap_command_kind launch_kind(cl_uint dimensions, const size_t *sizes) {
  for (cl_uint axis = 0; sizes && axis < dimensions; axis++)
    if (!sizes[axis])
      return GTAP_KIND_MARKER;
  return sizes ? GTAP_KIND_KERNEL : GTAP_KIND_MARKER;
}

/* For clEnqueueMarker, where a null event is an error to pass on. */
static inline void enqueue_begin_without_list(struct opencl_enqueue *enqueue,
                                              const struct call *call, cl_event *event) {
  *enqueue = (struct opencl_enqueue){.call = call, .program_event = event, .event = event};
}

static inline void enqueue_begin(struct opencl_enqueue *enqueue, const struct call *call,
                                 cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
  enqueue_begin_without_list(enqueue, call, event);
  enqueue->wait_count = wait_count;
  enqueue->wait_list = wait_list;
  /* Programs chain commands through one variable. The list cannot be read before the driver has
   * accepted it, so the new event must wait until the list is recorded. */
  bool overwrites_list = ((uintptr_t)event - (uintptr_t)wait_list) / sizeof(cl_event) < wait_count;
  if (call->writer && (!event || (wait_list && overwrites_list)))
    enqueue->event = &enqueue->own_event;
}

/* The event that the program is about to get, if it asked for one. */
static inline const cl_event *enqueue_event_for_program(const struct opencl_enqueue *enqueue) {
  return enqueue->program_event ? enqueue->event : NULL;
}

/* Hands the program an event that was held back. */
static inline void enqueue_end(const struct opencl_enqueue *enqueue) {
  if (enqueue->own_event && enqueue->program_event)
    *enqueue->program_event = enqueue->own_event;
}

void enqueue_succeeded(struct opencl_enqueue *enqueue, const struct opencl_command *command);
