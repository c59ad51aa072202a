/* What every clEnqueue* wrapper does round the real call: get an event, and hand the command on. */
#pragma once

#include "layer/commands.h"

struct command {
  enum gtap_command_kind kind;
  cl_command_queue queue;
  cl_bool blocking;
  uint64_t bytes; /* of a transfer */
  cl_kernel kernel;
  cl_uint dimensions;
  const size_t *global_size;
  const size_t *local_size;
};

struct enqueue {
  const struct call *call;
  cl_event *event; /* for the driver: the program's, or else `own_event` */
  cl_event own_event;
  uint64_t newest_before;
};

static inline void enqueue_begin(struct enqueue *enqueue, const struct call *call, cl_event *event,
                                 bool event_optional) {
  *enqueue = (struct enqueue){.call = call, .event = event, .newest_before = commands_newest()};
  if (!event && event_optional && call->writer)
    enqueue->event = &enqueue->own_event;
}

void enqueue_succeeded(struct enqueue *enqueue, const struct command *command);
