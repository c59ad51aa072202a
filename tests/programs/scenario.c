#include "tests/programs/scenario.h"

#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>

enum { MOST = 128, STATUS_SCENARIO_BROKE = 99 };

static struct {
  const char *name;
  void (*run)(char **arguments);
} scenarios[MOST];

static struct {
  const char *name;
  long count;
} calls[MOST];
static pthread_mutex_t calls_lock = PTHREAD_MUTEX_INITIALIZER;

static const char *source =
    "kernel void alpha(global int *data, int rounds) {\n"
    "  int i = get_global_id(0);\n"
    "  for (int round = 0; round < rounds; round++) data[i] = data[i] * 3 + round;\n"
    "}\n"
    "kernel void beta(global int *data, int rounds) { data[get_global_id(0)] += rounds; }\n";

void register_scenario(const char *name, void (*run)(char **arguments)) {
  static size_t count;
  scenarios[count].name = name;
  scenarios[count++].run = run;
}

void count_call(const char *name) {
  pthread_mutex_lock(&calls_lock);
  size_t at = 0;
  while (calls[at].name && strcmp(calls[at].name, name) != 0)
    at++;
  calls[at].name = name;
  calls[at].count++;
  pthread_mutex_unlock(&calls_lock);
}

void check(cl_int status, const char *what) {
  if (status != CL_SUCCESS) {
    fprintf(stderr, "%s gave %d\n", what, status);
    _exit(STATUS_SCENARIO_BROKE);
  }
}

cl_command_queue new_queue(const struct rig *rig, cl_command_queue_properties properties) {
  cl_int status = CL_SUCCESS;
  cl_command_queue queue = CL(clCreateCommandQueue)(rig->context, rig->device, properties, &status);
  check(status, "clCreateCommandQueue");
  return queue;
}

cl_mem new_buffer(const struct rig *rig, size_t bytes) {
  return CL(clCreateBuffer)(rig->context, CL_MEM_READ_WRITE, bytes, NULL, NULL);
}

static cl_kernel new_kernel(const struct rig *rig, const char *name) {
  cl_kernel kernel = CL(clCreateKernel)(rig->program, name, NULL);
  OK(CL(clSetKernelArg)(kernel, 0, sizeof(cl_mem), &rig->buffer));
  OK(CL(clSetKernelArg)(kernel, 1, sizeof(cl_int), &(cl_int){10}));
  return kernel;
}

struct rig rig_on(cl_uint platform, cl_command_queue_properties properties) {
  struct rig rig = {0};
  cl_platform_id platforms[8] = {0};
  OK(CL(clGetPlatformIDs)(COUNT_OF(platforms), platforms, NULL));
  rig.platform = platforms[platform];
  OK(CL(clGetDeviceIDs)(rig.platform, CL_DEVICE_TYPE_ALL, 1, &rig.device, NULL));
  rig.context = CL(clCreateContext)(NULL, 1, &rig.device, NULL, NULL, NULL);
  rig.queue = new_queue(&rig, properties);
  rig.buffer = new_buffer(&rig, BUFFER_BYTES);
  rig.program = CL(clCreateProgramWithSource)(rig.context, 1, &source, NULL, NULL);
  OK(CL(clBuildProgram)(rig.program, 0, NULL, "-DRIG=1", NULL, NULL));
  rig.alpha = new_kernel(&rig, "alpha");
  rig.beta = new_kernel(&rig, "beta");
  return rig;
}

void rig_release(const struct rig *rig) {
  OK(CL(clReleaseKernel)(rig->alpha));
  OK(CL(clReleaseKernel)(rig->beta));
  OK(CL(clReleaseProgram)(rig->program));
  OK(CL(clReleaseMemObject)(rig->buffer));
  OK(CL(clReleaseCommandQueue)(rig->queue));
  OK(CL(clReleaseContext)(rig->context));
}

void launch(cl_command_queue queue, cl_kernel kernel, cl_event after, cl_event *event) {
  OK(CL(clEnqueueNDRangeKernel)(queue, kernel, 1, NULL, &(size_t){ITEMS}, NULL, after != NULL,
                                after ? &after : NULL, event));
}

cl_int status_of(cl_event event) {
  cl_int status = CL_QUEUED;
  OK(CL(clGetEventInfo)(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
  return status;
}

long number(const char *argument) {
  return strtol(argument, NULL, 10);
}

/* LLVM, which PoCL brings in, swallows a raised SIGSEGV; and a sanitizer would report a real one.
 */
__attribute__((no_sanitize("address", "undefined"))) static void write_through_null(void) {
  static int *volatile nowhere;
  signal(SIGSEGV, SIG_DFL);
  *nowhere = 1; // NOLINT(clang-analyzer-core.NullDereference)
}

void end_by(const char *ending) {
  if (strcmp(ending, "fail") == 0)
    exit(EXIT_FAILURE);
  if (strcmp(ending, "_exit") == 0)
    _exit(EXIT_SUCCESS);
  if (strcmp(ending, "abort") == 0)
    abort();
  if (strcmp(ending, "segv") == 0)
    write_through_null();
  if (strcmp(ending, "kill") == 0)
    raise(SIGKILL);
  if (strcmp(ending, "pause") == 0) {
    printf("ready %d\n", getpid());
    for (;;)
      pause();
  }
}

int main(int count, char **arguments) {
  setvbuf(stdout, NULL, _IOLBF, 0);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0});
  for (size_t at = 0; count > 1 && scenarios[at].name; at++) {
    if (strcmp(scenarios[at].name, arguments[1]) == 0) {
      scenarios[at].run(arguments + 2);
      pthread_mutex_lock(&calls_lock);
      for (size_t call = 0; calls[call].name; call++)
        printf("call %s %ld\n", calls[call].name, calls[call].count);
      pthread_mutex_unlock(&calls_lock);
      return EXIT_SUCCESS;
    }
  }
  fputs("scenarios: no such scenario\n", stderr);
  return STATUS_SCENARIO_BROKE;
}
