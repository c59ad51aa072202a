/* Event queries and callbacks: they show the program neither our reference nor our profiling. */
#pragma once

#include "layer/driver.h"
#include "recorder/call.h"

cl_int event_get_info(__typeof__(driver.clGetEventInfo) real, cl_event event, cl_event_info name,
                      size_t size, void *value, size_t *size_needed);
/* The program is about to see this answer. */
void event_info_shown(const struct call *call, cl_event event, cl_event_info name,
                      const void *value);

/* NULL if it has none. */
cl_command_queue event_queue(cl_event event);

/* For an event that belongs to no command. */
void event_created(const struct call *call, cl_event event);

/* For clWaitForEvents, once the driver has accepted the list. */
void events_waited_for(const struct call *call, const cl_event *events, size_t count,
                       cl_int status);

cl_int event_get_profiling_info(__typeof__(driver.clGetEventProfilingInfo) real, cl_event event,
                                cl_profiling_info name, size_t size, void *value,
                                size_t *size_needed);

cl_int event_set_callback(__typeof__(driver.clSetEventCallback) real, cl_event event,
                          cl_int trigger, event_callback notify, void *user_data);
