/* What programs do to their own process, with no thought for a profiler inside it. */
#include "tests/programs/rig.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>

static void set_arguments(const struct rig *rig, long count) {
  for (long at = 0; at < count; at++) {
    cl_kernel kernel = at & 2 ? rig->alpha : rig->beta;
    if (at & 1)
      OK(clSetKernelArg(kernel, 1, sizeof(cl_int), &(cl_int){(cl_int)(at % 1000)}));
    else
      OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &rig->buffer));
  }
}

static void run_one(const struct rig *rig) {
  launch(rig->queue, rig->beta, NULL, NULL);
  OK(clFinish(rig->queue));
}

/* The rig itself makes four more calls of clSetKernelArg. */
SCENARIO(calls) {
  struct rig rig = rig_on(0, 0);
  run_one(&rig);
  errno = EDOM;
  set_arguments(&rig, number(arguments[0]));
  printf("errno %s\n", errno == EDOM ? "kept" : "changed");
  end_by(arguments[1] ? arguments[1] : "return");
}

/* With "raw", by the system call, which runs no fork handlers. */
SCENARIO(forks) {
  struct rig rig = rig_on(0, 0);
  run_one(&rig);
  pid_t child = arguments[0] ? (pid_t)syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0) : fork();
  set_arguments(&rig, child ? 1000 : 70000);
  if (!child)
    _exit(EXIT_SUCCESS);
  waitpid(child, NULL, 0);
  pid_t idle = fork();
  if (!idle)
    exit(EXIT_SUCCESS);
  waitpid(idle, NULL, 0);
  set_arguments(&rig, 1000);
  printf("parent %d\nchild %d\n", getpid(), child);
}

/* A worker that inherits the runtime, never calls it, and lives long enough to be seen. */
SCENARIO(idle_worker) {
  struct rig rig = rig_on(0, 0);
  run_one(&rig);
  pid_t worker = fork();
  if (!worker)
    _exit(usleep(500 * 1000));
  waitpid(worker, NULL, 0);
}

/* For each line of input, runs that many kernels and answers. */
SCENARIO(serves) {
  struct rig rig = rig_on(0, 0);
  for (char line[32]; puts("ready") >= 0 && fgets(line, sizeof line, stdin);)
    for (long left = strtol(line, NULL, 10); left > 0; left--)
      run_one(&rig);
}

/* Two launches for each copy, until it is killed. */
SCENARIO(forever) {
  static char bytes[sizeof(cl_int)];
  for (struct rig rig = rig_on(0, 0);; usleep(1000)) {
    OK(clEnqueueReadBuffer(rig.queue, rig.buffer, CL_FALSE, 0, sizeof bytes, bytes, 0, NULL, NULL));
    launch(rig.queue, rig.alpha, NULL, NULL);
    launch(rig.queue, rig.alpha, NULL, NULL);
    OK(clFinish(rig.queue));
  }
}

SCENARIO(execs) {
  struct rig rig = rig_on(0, 0);
  run_one(&rig);
  execl("/proc/self/exe", "again", "kernels", "3", NULL);
}

/* Closes every descriptor, leaves its directory, and opens the given file many times. */
SCENARIO(daemon_like) {
  struct rig rig = rig_on(0, 0);
  run_one(&rig);
  char *path = realpath(arguments[0], NULL);
  for (int descriptor = 0; descriptor < 1024; descriptor++)
    close(descriptor);
  OK(chdir("/"));
  set_arguments(&rig, 100000);
  for (int expected = 0; expected < 64; expected++)
    OK(open(path, O_RDWR) - expected);
  set_arguments(&rig, 100000);
  run_one(&rig);
  _exit(EXIT_SUCCESS);
}

/* takes_descriptor NUMBER FILE, between two rounds of kernels. */
SCENARIO(takes_descriptor) {
  struct rig rig = rig_on(0, 0);
  for (int at = 0; at < 60; at++) {
    if (at == 30)
      OK(dup2(open(arguments[1], O_RDWR), (int)number(arguments[0])) < 0);
    run_one(&rig);
  }
  _exit(EXIT_SUCCESS);
}

/* Has no descriptor to spare for a while. */
SCENARIO(out_of_descriptors) {
  struct rig rig = rig_on(0, 0);
  struct rlimit before;
  getrlimit(RLIMIT_NOFILE, &before);
  run_one(&rig);
  setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, before.rlim_max});
  set_arguments(&rig, 50000);
  setrlimit(RLIMIT_NOFILE, &before);
  usleep(100000);
  set_arguments(&rig, 50000);
  run_one(&rig);
}

/* Sets the variable itself, where /proc does not show it. */
SCENARIO(resets_variable) {
  unsetenv("OPENCL_LAYERS");
  struct rig rig = rig_on(0, 0);
  run_one(&rig);
  usleep(400000);
}

/* Lives long enough for the launcher to look into it. */
SCENARIO(lingers) {
  struct rig rig = rig_on(0, 0);
  run_one(&rig);
  usleep(400000);
}

/* One alpha at once, one beta after two seconds, and one more alpha after four. */
SCENARIO(phases) {
  struct rig rig = rig_on(0, 0);
  for (int phase = 0; phase < 3; phase++) {
    sleep(phase ? 2 : 0);
    launch(rig.queue, phase == 1 ? rig.beta : rig.alpha, NULL, NULL);
    OK(clFinish(rig.queue));
  }
}

/* never_waits COUNT [unordered] */
SCENARIO(never_waits) {
  struct rig rig = rig_on(0, arguments[1] ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0);
  long count = number(arguments[0]);
  if (arguments[1])
    launch(rig.queue, rig.beta, clCreateUserEvent(rig.context, NULL), NULL);
  for (long at = 1; at <= count; at++) {
    launch(rig.queue, rig.alpha, NULL, NULL);
    if (at == count / 4 || at == count)
      printf("resident %ld\n", status_kib("VmRSS"));
  }
}

static void *make_one_call(void *rig) {
  OK(clFlush(((struct rig *)rig)->queue));
  printf("thread %ld\n", syscall(SYS_gettid));
  return NULL;
}

SCENARIO(short_threads) {
  struct rig rig = rig_on(0, 0);
  run_one(&rig);
  for (long at = 0; at < number(arguments[0]); at++) {
    pthread_t thread;
    OK(pthread_create(&thread, NULL, make_one_call, &rig));
    pthread_join(thread, NULL);
  }
}

struct mapper {
  const struct rig *rig;
  cl_command_queue queue;
  long rounds;
  long callbacks;
};

static void query_from_callback(cl_event event, cl_int status, void *mapper) {
  OK(status);
  OK(status_of(event));
  OK(CL(clReleaseEvent)(event));
  __atomic_fetch_add(&((struct mapper *)mapper)->callbacks, 1, __ATOMIC_RELEASE);
}

static void *map_and_unmap(void *context) {
  struct mapper *mapper = context;
  cl_mem buffer = new_buffer(mapper->rig, 256);
  for (long round = 0; round < mapper->rounds; round++) {
    cl_event event = NULL;
    void *mapped = CL(clEnqueueMapBuffer)(mapper->queue, buffer, CL_TRUE, CL_MAP_WRITE, 0, 256, 0,
                                          NULL, NULL, NULL);
    OK(CL(clEnqueueUnmapMemObject)(mapper->queue, buffer, mapped, 0, NULL, &event));
    OK(CL(clRetainEvent)(event));
    OK(CL(clSetEventCallback)(event, CL_COMPLETE, query_from_callback, mapper));
    OK(CL(clWaitForEvents)(1, &event));
    OK(CL(clReleaseEvent)(event));
  }
  while (LOAD_ACQUIRE(mapper->callbacks) < mapper->rounds)
    usleep(1000);
  printf("thread %ld\n", syscall(SYS_gettid));
  return NULL;
}

/* Eight threads: four share a queue, and four have their own. */
SCENARIO(threads) {
  struct rig rig = rig_on(0, 0);
  struct mapper mappers[8];
  pthread_t threads[COUNT_OF(mappers)];
  for (size_t at = 0; at < COUNT_OF(mappers); at++) {
    mappers[at] =
        (struct mapper){&rig, at % 2 ? rig.queue : new_queue(&rig, 0), number(arguments[0]), 0};
    OK(pthread_create(&threads[at], NULL, map_and_unmap, &mappers[at]));
  }
  for (size_t at = 0; at < COUNT_OF(mappers); at++)
    pthread_join(threads[at], NULL);
}

/* Prints its arguments and directory in hexadecimal. */
SCENARIO(echoes) {
  char directory[4096] = "";
  OK(!getcwd(directory, sizeof directory));
  for (const char *text = directory; text; text = *arguments++) {
    printf("text ");
    for (; *text; text++)
      printf("%02x", (unsigned char)*text);
    putchar('\n');
  }
  struct rig rig = rig_on(0, 0);
  run_one(&rig);
}
