/* Commands that wait for events. Each prints "events" and the handles that it made. */
#include "tests/programs/rig.h"

enum { MOST_EVENTS = 64, GAP_US = 150000 };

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

/* A user event and a kernel, for which a second kernel waits. */
SCENARIO(after_others) {
  struct rig rig = rig_on(0, 0);
  cl_event events[3] = {clCreateUserEvent(rig.context, NULL)};
  launch(rig.queue, rig.alpha, events[0], &events[1]);
  launch(rig.queue, rig.beta, events[1], &events[2]);
  OK(clSetUserEventStatus(events[0], CL_COMPLETE));
  OK(clFinish(rig.queue));
  print_events(events, COUNT_OF(events));
}

static void launch_with_gaps(const struct rig *rig, int count) {
  for (int at = 0; at < count; at++) {
    usleep(at ? GAP_US : 0);
    launch(rig->queue, rig->beta, NULL, NULL);
    OK(clFinish(rig->queue));
  }
}

/* held_back HOW: the first kernel stays on one queue while another runs four, with gaps. The
 * program learns that it is over by "finish", "wait", "read", "launch", "out_of_order" or "never".
 * Two more kernels follow, with a gap. */
SCENARIO(held_back) {
  const char *how = arguments[0];
  bool out_of_order = strcmp(how, "out_of_order") == 0;
  struct rig rig = rig_on(0, 0);
  cl_command_queue held =
      new_queue(&rig, out_of_order ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0);
  cl_event gate = clCreateUserEvent(rig.context, NULL);
  cl_event first = NULL;
  launch(held, rig.alpha, gate, &first);
  if (out_of_order)
    launch(held, rig.alpha, NULL, NULL);
  launch_with_gaps(&rig, 4);
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  cl_event later = NULL;
  char byte = 0;
  if (out_of_order || strcmp(how, "finish") == 0)
    OK(clFinish(held));
  if (strcmp(how, "wait") == 0)
    OK(clWaitForEvents(1, &first));
  if (strcmp(how, "read") == 0)
    OK(clEnqueueReadBuffer(held, rig.buffer, CL_TRUE, 0, 1, &byte, 0, NULL, NULL));
  if (strcmp(how, "launch") == 0) {
    launch(held, rig.alpha, NULL, &later);
    OK(clWaitForEvents(1, &later));
  }
  launch_with_gaps(&rig, 2);
  OK(clFinish(held));
}
