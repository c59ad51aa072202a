/* Programs that see their kernels finish in some way, and then end in some way. */
#include "tests/programs/rig.h"

#include <pthread.h>
#include <signal.h>

static void end_in_callback(cl_event event, cl_int status, void *ending) {
  (void)event;
  (void)status;
  end_by(ending);
}

static void observe(const struct rig *rig, cl_event last, const char *how, char *ending) {
  cl_ulong value = 0;
  OK(CL(clFlush)(rig->queue));
  if (strcmp(how, "wait") == 0) {
    OK(CL(clWaitForEvents)(1, &last));
  } else if (strcmp(how, "status") == 0) {
    while (status_of(last) != CL_COMPLETE)
      usleep(100);
  } else if (strcmp(how, "times") == 0) {
    while (CL(clGetEventProfilingInfo)(last, CL_PROFILING_COMMAND_END, sizeof value, &value, NULL))
      usleep(100);
  } else if (strcmp(how, "read") == 0) {
    OK(CL(clEnqueueReadBuffer)(rig->queue, rig->buffer, CL_TRUE, 0, sizeof value, &value, 0, NULL,
                               NULL));
  } else if (strcmp(how, "other-queue") == 0) {
    cl_command_queue other = new_queue(rig, 0);
    OK(CL(clEnqueueMarkerWithWaitList)(other, 1, &last, NULL));
    OK(CL(clFinish)(other));
  } else if (strcmp(how, "callback") == 0) {
    OK(CL(clSetEventCallback)(last, CL_COMPLETE, end_in_callback, ending));
    sleep(60);
  } else {
    OK(CL(clFinish)(rig->queue));
  }
}

/* kernels COUNT [HOW-SEEN [ENDING [unordered]]] */
SCENARIO(kernels) {
  const char *how = arguments[1] ? arguments[1] : "finish";
  char *ending = arguments[1] && arguments[2] ? arguments[2] : "return";
  bool unordered = arguments[1] && arguments[2] && arguments[3];
  struct rig rig = rig_on(0, (strcmp(how, "times") == 0 ? CL_QUEUE_PROFILING_ENABLE : 0) |
                                 (unordered ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0));
  /* The gate keeps the layer's own polling from finding anything finished ahead of time. */
  cl_event gate = CL(clCreateUserEvent)(rig.context, NULL);
  cl_event last = gate;
  OK(CL(clRetainEvent)(gate));
  for (long at = 0; at < number(arguments[0]); at++) {
    cl_event before = last;
    launch(rig.queue, rig.alpha, before, &last);
    OK(CL(clReleaseEvent)(before));
  }
  OK(CL(clSetUserEventStatus)(gate, CL_COMPLETE));
  observe(&rig, last, how, ending);
  end_by(ending);
  OK(CL(clReleaseEvent)(gate));
  OK(CL(clReleaseEvent)(last));
  rig_release(&rig);
}

static void *finish_forever(void *queue) {
  clFinish(queue);
  return NULL;
}

/* Ends while another thread waits inside clFinish for a kernel that cannot start. */
SCENARIO(stuck) {
  struct rig rig = rig_on(0, 0);
  launch(rig.queue, rig.alpha, NULL, NULL);
  OK(clFinish(rig.queue));
  launch(rig.queue, rig.beta, clCreateUserEvent(rig.context, NULL), NULL);
  pthread_t thread;
  pthread_create(&thread, NULL, finish_forever, rig.queue);
  sleep(1);
  clSetKernelArg(rig.alpha, 99, 0, NULL);
  end_by(arguments[0]);
}

/* 99 kernels get the given status to start on while another thread is inside clFinish. A last one
 * follows them, and with "stuck" it never starts. Their events are kept, since PoCL 3.1 frees one
 * that nobody holds while it is still failing it. */
SCENARIO(long_finish) {
  struct rig rig = rig_on(0, 0);
  cl_event gate = clCreateUserEvent(rig.context, NULL);
  bool stuck = strcmp(arguments[1], "stuck") == 0;
  cl_event kept;
  for (int at = 0; at < 99; at++)
    launch(rig.queue, rig.alpha, gate, &kept);
  launch(rig.queue, rig.beta, stuck ? clCreateUserEvent(rig.context, NULL) : gate, &kept);
  pthread_t thread;
  pthread_create(&thread, NULL, finish_forever, rig.queue);
  sleep(1);
  OK(clSetUserEventStatus(gate, (cl_int)number(arguments[0])));
  if (stuck)
    end_by("pause");
  pthread_join(thread, NULL);
}

static struct rig late_rig;

static void launch_late(void) {
  launch(late_rig.queue, late_rig.alpha, NULL, NULL);
  OK(clFinish(late_rig.queue));
}

/* The first handler is older than any of the layer's, so it runs after them. */
SCENARIO(exit_handlers) {
  clGetPlatformIDs(0, NULL, &(cl_uint){0});
  late_rig = rig_on(0, 0);
  atexit(launch_late);
  launch_late();
  atexit(launch_late);
}

/* Exits after its kernels have finished, without ever having looked. */
SCENARIO(never_looks) {
  struct rig rig = rig_on(0, 0);
  launch(rig.queue, rig.alpha, NULL, NULL);
  OK(clFinish(rig.queue));
  for (int at = 0; at < 10; at++)
    launch(rig.queue, rig.alpha, NULL, NULL);
  sleep(1);
}

static void announce_and_raise_again(int signal_number) {
  static const char line[] = "handled\n";
  if (write(STDOUT_FILENO, line, sizeof line - 1) < 0)
    _exit(EXIT_FAILURE);
  signal(signal_number, SIG_DFL);
  raise(signal_number);
}

SCENARIO(handler) {
  struct rig rig = rig_on(0, 0);
  launch(rig.queue, rig.alpha, NULL, NULL);
  OK(clFinish(rig.queue));
  signal((int)number(arguments[0]), announce_and_raise_again);
  end_by("pause");
}

SCENARIO(no_opencl) {
  end_by(arguments[0]);
}

/* Falls back to the CPU, as real programs do, when there is no platform or no GPU. */
SCENARIO(looks_around) {
  cl_platform_id platform = NULL;
  cl_uint count = 0;
  bool found = clGetPlatformIDs(1, &platform, NULL) == CL_SUCCESS;
  if (found && arguments[0])
    found = clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 0, NULL, &count) == CL_SUCCESS;
  puts(found ? "found" : "falling back");
}

static void note_build(cl_program program, void *done) {
  (void)program;
  STORE_RELEASE(*(bool *)done, true);
}

/* bad_build ENDING [callback|recover] */
SCENARIO(bad_build) {
  struct rig rig = rig_on(0, 0);
  const char *source = "kernel void broken(void) { undeclared_name = 1; }";
  bool with_callback = arguments[1] && strcmp(arguments[1], "callback") == 0;
  static bool done;
  cl_program program = clCreateProgramWithSource(rig.context, 1, &source, NULL, NULL);
  clBuildProgram(program, 0, NULL, "-DBROKEN", with_callback ? note_build : NULL,
                 with_callback ? &done : NULL);
  while (with_callback && !LOAD_ACQUIRE(done))
    usleep(1000);
  if (arguments[1] && !with_callback) {
    launch(rig.queue, rig.alpha, NULL, NULL);
    OK(clFinish(rig.queue));
  }
  end_by(arguments[0]);
}

SCENARIO(bad_launch) {
  struct rig rig = rig_on(0, 0);
  OK(clEnqueueFillBuffer(rig.queue, rig.buffer, "x", 1, 0, 1, 0, NULL, NULL));
  OK(clFinish(rig.queue));
  clCreateKernel(rig.program, "gamma", NULL);
  clEnqueueNDRangeKernel(rig.queue, rig.alpha, 1, NULL, &(size_t){ITEMS},
                         &(size_t){ITEMS * 1000 + 1}, 0, NULL, NULL);
  end_by(arguments[0]);
}
