#include "layer/events.h"

#include "layer/commands.h"
#include "layer/relay.h"
#include "recorder/dependencies.h"
#include "recorder/guest.h"

cl_int event_get_info(__typeof__(driver.clGetEventInfo) real, cl_event event, cl_event_info name,
                      size_t size, void *value, size_t *size_needed) {
  struct pending *held = name == CL_EVENT_REFERENCE_COUNT && value ? commands_pin(event) : NULL;
  cl_int status = real(event, name, size, value, size_needed);
  if (!held)
    return status;
  if (status == CL_SUCCESS) {
    cl_uint references = 0;
    memcpy(&references, value, sizeof references);
    references--;
    memcpy(value, &references, sizeof references);
  }
  KEEPING_ERRNO(commands_unpin(held));
  return status;
}

void event_info_shown(const struct call *call, cl_event event, cl_event_info name,
                      const void *value) {
  cl_int status = CL_QUEUED;
  if (name == CL_EVENT_COMMAND_EXECUTION_STATUS && value)
    memcpy(&status, value, sizeof status);
  if (status <= CL_COMPLETE)
    commands_saw_events_finish(&event, 1, call);
}

void event_created(const struct call *call, cl_event event) {
  if (call->writer)
    other_signal_write(call->span.start, (uintptr_t)event);
}

void events_waited_for(const struct call *call, const cl_event *events, size_t count,
                       cl_int status) {
  wait_write_handles(call, events, count);
  commands_saw_events_finish(events, count, status == CL_SUCCESS ? call : NULL);
}

cl_command_queue event_queue(cl_event event) {
  cl_command_queue queue = NULL;
  driver.clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue), &queue, NULL);
  return queue;
}

cl_int event_get_profiling_info(__typeof__(driver.clGetEventProfilingInfo) real, cl_event event,
                                cl_profiling_info name, size_t size, void *value,
                                size_t *size_needed) {
  if (event && queue_hides_profiling(event_queue(event)))
    return CL_PROFILING_INFO_NOT_AVAILABLE;
  return real(event, name, size, value, size_needed);
}

struct event_relay {
  struct relay relay;
  cl_int trigger;
};

static void relay_event(cl_event event, cl_int status, void *context) {
  struct event_relay kept = *(struct event_relay *)context;
  bool early = kept.trigger != CL_COMPLETE;
  relay_destroy(context);
  if (early)
    commands_suspend_on_thread(true);
  else
    KEEPING_ERRNO(commands_saw_callback(event, status));
  ((event_callback)kept.relay.notify)(event, status, kept.relay.user_data);
  if (early)
    commands_suspend_on_thread(false);
}

cl_int event_set_callback(__typeof__(driver.clSetEventCallback) real, cl_event event,
                          cl_int trigger, event_callback notify, void *user_data) {
  struct event_relay *relay =
      notify ? relay_create(sizeof *relay, (any_function)notify, user_data) : NULL;
  if (!relay)
    return real(event, trigger, notify, user_data);
  relay->trigger = trigger;
  cl_int status = real(event, trigger, relay_event, relay);
  if (status != CL_SUCCESS)
    relay_destroy(&relay->relay);
  return status;
}
