/* cl_khr_command_buffer: which queue a buffer runs on, and when it starts there. */
#pragma once

#include "layer/enqueue.h"

void command_buffer_created(const void *commands, const cl_command_queue *queues);
/* `queues` are those of an enqueue, which need not name any. NULL if the buffer is unknown. */
cl_command_queue command_buffer_queue(const void *commands, const cl_command_queue *queues,
                                      cl_uint count);

/* Just before the buffer is enqueued. Some drivers' events time only the buffer's end, so there a
 * marker goes ahead of the buffer, and gives its start. */
void command_buffer_mark_start(struct opencl_enqueue *enqueue, const void *commands,
                               const cl_command_queue *queues, cl_uint count);
/* Just after. Drops the marker if the buffer was refused, or may start later than the marker. */
void command_buffer_check_start(struct opencl_enqueue *enqueue, cl_int status);
