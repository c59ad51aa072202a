/* cl_khr_command_buffer: what a buffer does, which queue it runs on, and when it starts there. */
#pragma once

#include "layer/enqueue.h"

struct buffer_work {
  enum gtap_command_kind kind;
  uint64_t bytes;
};

/* `original` is the buffer that it is a copy of, or NULL. */
void command_buffer_created(const void *commands, const cl_command_queue *queues,
                            const void *original);
void command_buffer_add(const void *commands, enum gtap_command_kind kind, uint64_t bytes);
/* From now on the program can add commands that the layer does not see. */
void command_buffers_expect_unknown_commands(void);
/* A buffer that has only transfers counts as one transfer. */
struct buffer_work command_buffer_work(const void *commands);

/* `queues` are those of an enqueue, which need not name any. NULL if the buffer is unknown. */
cl_command_queue command_buffer_queue(const void *commands, const cl_command_queue *queues,
                                      cl_uint count);

/* Just before the buffer is enqueued. Some drivers' events time only the buffer's end, so there a
 * marker goes ahead of the buffer, and gives its start. */
void command_buffer_mark_start(struct opencl_enqueue *enqueue, const void *commands,
                               const cl_command_queue *queues, cl_uint count);
/* Just after. Drops the marker if the buffer was refused, or may start later than the marker. */
void command_buffer_check_start(struct opencl_enqueue *enqueue, cl_int status);
