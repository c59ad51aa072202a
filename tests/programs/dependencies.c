/* Commands that wait for events. Each prints "events" and the handles that it made. */
#include "tests/programs/rig.h"

enum { MOST_EVENTS = 64 };

static void print_events(const cl_event *events, size_t count) {
  printf("events");
  for (size_t at = 0; at < count; at++)
    printf(" %p", (void *)events[at]);
  printf("\n");
}

/* fan_in COUNT: so many kernels, a marker after them all, and a kernel that has no event. */
SCENARIO(fan_in) {
  struct rig rig = rig_on(0, 0);
  cl_uint count = (cl_uint)MIN(number(arguments[0]), MOST_EVENTS - 1);
  cl_event events[MOST_EVENTS];
  for (cl_uint at = 0; at < count; at++)
    launch(rig.queue, rig.alpha, NULL, &events[at]);
  OK(clEnqueueMarkerWithWaitList(rig.queue, count, events, &events[count]));
  launch(rig.queue, rig.beta, events[count], NULL);
  OK(clWaitForEvents(count + 1, events));
  OK(clFinish(rig.queue));
  print_events(events, count + 1);
}

/* Each command's event takes the place of the one that it waits for. */
SCENARIO(chain_in_one_variable) {
  struct rig rig = rig_on(0, 0);
  cl_event events[3];
  cl_event last = NULL;
  launch(rig.queue, rig.alpha, NULL, &last);
  events[0] = last;
  for (size_t at = 1; at < COUNT_OF(events); at++) {
    OK(clEnqueueMarkerWithWaitList(rig.queue, 1, &last, &last));
    events[at] = last;
  }
  OK(clEnqueueMarkerWithWaitList(NULL, 1, &last, &last) == CL_SUCCESS || last != events[2]);
  OK(clWaitForEvents(1, &last));
  print_events(events, COUNT_OF(events));
  for (size_t at = 0; at < COUNT_OF(events); at++)
    OK(clReleaseEvent(events[at]));
}
