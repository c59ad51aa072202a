#include "layer/command_buffers.h"

#include "base/map.h"
#include "layer/device_queries.h"
#include "layer/events.h"
#include "layer/lock.h"

#include <stdlib.h>

struct command_buffer {
  cl_command_queue queue;
  bool times_only_its_end;
  struct buffer_work work;
};

static struct map buffers_by_handle;
static bool any_unknown_command;

static struct command_buffer look_up(const void *commands) {
  struct command_buffer buffer = {0};
  if (!layer_lock())
    return buffer;
  const struct command_buffer *known = map_get(&buffers_by_handle, (uintptr_t)commands);
  if (known)
    buffer = *known;
  layer_unlock();
  return buffer;
}

/* PoCL's and Intel's CPU runtime's events stand for a marker behind the buffer's commands. */
static bool times_only_the_end(cl_command_queue queue) {
  cl_device_id device = NULL;
  driver.clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL);
  return device &&
         (device_is_on(device, PLATFORM_POCL) || device_is_on(device, PLATFORM_INTEL_CPU));
}

void command_buffer_created(const void *commands, const cl_command_queue *queues,
                            const void *original) {
  struct command_buffer *buffer = queues ? malloc(sizeof *buffer) : NULL;
  if (buffer)
    *buffer =
        (struct command_buffer){queues[0], times_only_the_end(queues[0]), look_up(original).work};
  if (!layer_lock()) {
    free(buffer);
    return;
  }
  free(map_take(&buffers_by_handle, (uintptr_t)commands));
  if (buffer && !map_put(&buffers_by_handle, (uintptr_t)commands, buffer))
    free(buffer);
  layer_unlock();
}

static enum gtap_command_kind kind_of_both(enum gtap_command_kind earlier,
                                           enum gtap_command_kind added) {
  if (earlier == GTAP_KIND_OTHER || earlier == added)
    return added;
  return earlier == GTAP_KIND_KERNEL || added == GTAP_KIND_KERNEL ? GTAP_KIND_KERNEL
                                                                  : GTAP_KIND_COPY;
}

void command_buffer_add(const void *commands, enum gtap_command_kind kind, uint64_t bytes) {
  if (!layer_lock())
    return;
  struct command_buffer *buffer = map_get(&buffers_by_handle, (uintptr_t)commands);
  if (buffer) {
    struct buffer_work *work = &buffer->work;
    work->kind = kind_of_both(work->kind, kind);
    work->bytes = MAX(work->bytes, bytes) == GTAP_UNKNOWN ? GTAP_UNKNOWN : work->bytes + bytes;
  }
  layer_unlock();
}

void command_buffers_expect_unknown_commands(void) {
  STORE_RELAXED(any_unknown_command, true);
}

struct buffer_work command_buffer_work(const void *commands) {
  struct buffer_work work = look_up(commands).work;
  if (!gtap_is_transfer(work.kind) || LOAD_RELAXED(any_unknown_command))
    work.kind = GTAP_KIND_COMMAND_BUFFER;
  return work;
}

cl_command_queue command_buffer_queue(const void *commands, const cl_command_queue *queues,
                                      cl_uint count) {
  return queues && count ? queues[0] : look_up(commands).queue;
}

/* A marker waits for all before it. The buffer does so too only if the queue is in order. */
static bool starts_with_a_marker(cl_command_queue handle) {
  if (!layer_lock())
    return false;
  bool is_valid = queue_find(handle);
  layer_unlock();
  const struct opencl_queue *queue = is_valid ? queue_in_use(handle) : NULL;
  if (!queue || !layer_lock())
    return false;
  bool together = !queue->out_of_order || !queue->commands.unrecorded;
  layer_unlock();
  return together;
}

/* The marker does not get the wait list: if the buffer is refused, it must hold nothing up. */
void command_buffer_mark_start(struct opencl_enqueue *enqueue, const void *commands,
                               const cl_command_queue *queues, cl_uint count) {
  if (!enqueue->call->writer)
    return;
  /* Readers reject a buffer's time if it is too short to be true, but not a transfer's. */
  struct command_buffer buffer = look_up(commands);
  if (!buffer.times_only_its_end && !gtap_is_transfer(buffer.work.kind))
    return;
  cl_command_queue queue = command_buffer_queue(commands, queues, count);
  enqueue->start.is_elsewhere = true;
  if (starts_with_a_marker(queue))
    driver.clEnqueueMarkerWithWaitList(queue, 0, NULL, &enqueue->start.marker);
}

static bool may_end_after(cl_event event, cl_event marker) {
  cl_int status = CL_QUEUED;
  driver.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
  return status > CL_COMPLETE && event_queue(event) != event_queue(marker);
}

void command_buffer_check_start(struct opencl_enqueue *enqueue, cl_int status) {
  cl_event marker = enqueue->start.marker;
  bool is_sound = status == CL_SUCCESS;
  for (cl_uint at = 0; marker && is_sound && at < enqueue->wait_count; at++)
    is_sound = !may_end_after(enqueue->wait_list[at], marker);
  if (marker && !is_sound) {
    driver.clReleaseEvent(marker);
    enqueue->start.marker = NULL;
  }
}
