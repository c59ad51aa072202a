/* Programs that keep many commands in flight while they wait for others. */
#include "tests/programs/rig.h"

#include <pthread.h>

#define UNORDERED CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE

enum { MOST_COMMANDS = 100000, SUBMITTERS = 4 };

static struct rig rig;
static long count;
static cl_event gates[MOST_COMMANDS];
static cl_event events[MOST_COMMANDS];
static cl_command_queue queues[MOST_COMMANDS];

static void begin(const char *size) {
  rig = rig_on(0, 0);
  count = MIN(number(size), MOST_COMMANDS);
  for (long at = 0; at < count; at++)
    gates[at] = clCreateUserEvent(rig.context, NULL);
}

static void *submit_share(void *queue) {
  for (long at = 0; at < count / SUBMITTERS; at++)
    launch(queue, rig.alpha, gates[0], NULL);
  return NULL;
}

static void do_other_work(const char *how) {
  cl_command_queue queue = strcmp(how, "release") == 0 ? new_queue(&rig, 0) : rig.queue;
  launch(queue, rig.beta, NULL, NULL);
  if (strcmp(how, "read") == 0)
    OK(clEnqueueReadBuffer(queue, rig.buffer, CL_TRUE, 0, 1, &(char){0}, 0, NULL, NULL));
  else
    OK(clFinish(queue));
  if (strcmp(how, "release") == 0)
    OK(clReleaseCommandQueue(queue));
  if (strcmp(how, "query") == 0)
    OK(clGetKernelInfo(rig.beta, CL_KERNEL_REFERENCE_COUNT, sizeof(cl_uint), &(cl_uint){0}, NULL));
}

/* beside_backlog COUNT ORDER HOW: threads fill an "ordered" or "unordered" queue that cannot start.
 * As many kernels run elsewhere, each with a "finish", "read", "release" or "query". */
SCENARIO(beside_backlog) {
  begin(arguments[0]);
  queues[0] = new_queue(&rig, strcmp(arguments[1], "unordered") == 0 ? UNORDERED : 0);
  pthread_t threads[SUBMITTERS];
  for (size_t at = 0; at < SUBMITTERS; at++)
    pthread_create(&threads[at], NULL, submit_share, queues[0]);
  for (size_t at = 0; at < SUBMITTERS; at++)
    pthread_join(threads[at], NULL);
  for (long at = 0; at < count; at++)
    do_other_work(arguments[2]);
  OK(clSetUserEventStatus(gates[0], CL_COMPLETE));
  OK(clFinish(queues[0]));
  end_by("_exit");
}

/* newest_first COUNT WHERE: kernels on "one" queue or on "many" start and are waited for in turn.
 */
SCENARIO(newest_first) {
  begin(arguments[0]);
  bool many = strcmp(arguments[1], "many") == 0;
  for (long at = 0; at < count; at++) {
    queues[at] = many || !at ? new_queue(&rig, many ? 0 : UNORDERED) : queues[0];
    launch(queues[at], rig.alpha, gates[at], &events[at]);
  }
  for (long at = count; at--;) {
    OK(clSetUserEventStatus(gates[at], CL_COMPLETE));
    OK(many ? clFinish(queues[at]) : clWaitForEvents(1, &events[at]));
  }
  end_by("_exit");
}

enum { WEB_COMMANDS = 60, WEB_QUEUES = 8, LONGEST_LIST = 4, IDLE_QUEUES = 1000 };

/* Commands as bits. */
static struct {
  uint64_t all;
  uint64_t barriers;
} web_queues[WEB_QUEUES];
static uint64_t needs[WEB_COMMANDS]; /* each command, and all that it waits for */

static bool is_unordered(size_t queue) {
  return queue % 2;
}

static void add_to_web(size_t at, unsigned *seed) {
  size_t queue = (size_t)rand_r(seed) % WEB_QUEUES;
  int kind = rand_r(seed) % 6;
  bool is_barrier = kind == 0;
  bool is_kernel = kind > 1;
  cl_event list[LONGEST_LIST] = {gates[0]};
  cl_uint length = is_kernel;
  uint64_t direct = 0;
  for (int left = at ? rand_r(seed) % LONGEST_LIST : 0; left; left--) {
    size_t awaited = (size_t)rand_r(seed) % at;
    if (!(direct >> awaited & 1))
      list[length++] = events[awaited];
    direct |= 1ULL << awaited;
  }
  direct |= is_unordered(queue) && length ? web_queues[queue].barriers : web_queues[queue].all;
  needs[at] = 1ULL << at;
  for (size_t earlier = 0; earlier < at; earlier++)
    needs[at] |= direct >> earlier & 1 ? needs[earlier] : 0;
  web_queues[queue].all |= 1ULL << at;
  web_queues[queue].barriers |= (uint64_t)is_barrier << at;

  if (is_kernel)
    OK(clEnqueueTask(queues[queue], rig.beta, length, list, &events[at]));
  else
    OK((is_barrier ? clEnqueueBarrierWithWaitList : clEnqueueMarkerWithWaitList)(
        queues[queue], length, length ? list : NULL, &events[at]));
}

/* web SEED: random commands wait for each other, beside too many others to search. It waits for the
 * last, prints the ids of all that this needed, and dies. */
SCENARIO(web) {
  begin("2");
  unsigned seed = (unsigned)number(arguments[0]);
  for (size_t at = 0; at < WEB_QUEUES + IDLE_QUEUES; at++)
    queues[at] = new_queue(&rig, is_unordered(at) ? UNORDERED : 0);
  for (size_t at = 0; at < WEB_COMMANDS; at++)
    add_to_web(at, &seed);
  for (size_t at = 0; at < IDLE_QUEUES; at++)
    launch(queues[WEB_QUEUES + at], rig.alpha, gates[1], NULL);
  OK(clSetUserEventStatus(gates[0], CL_COMPLETE));
  OK(clWaitForEvents(1, &events[WEB_COMMANDS - 1]));
  for (size_t at = 0; at < WEB_COMMANDS; at++)
    if (needs[WEB_COMMANDS - 1] >> at & 1)
      printf("needed %zu\n", at + 1);
  end_by("kill");
}
