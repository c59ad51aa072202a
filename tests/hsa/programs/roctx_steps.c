/* Opens and uses ROCTX libraries in any order. Lines that start with "result" must not depend on
 * whether gputap is there. */
#include "recorder/libraries.h"
#include "tests/hsa/programs/rig.h"
#include "tests/hsa/rocprofiler/rocprofiler.h"

#include <dlfcn.h>
#include <errno.h>

static void *open_library(const char *path) {
  void *library = dlopen(path, RTLD_NOW);
  check(!library, path);
  return library;
}

#define IN(path, type, name) ((__typeof__(type) *)function_at(dlsym(open_library(path), name)))
#define REGISTER "librocprofiler-register.so.0"

/* As the libraries of AMD's own builds do. HSA skips HSA_TOOLS_LIB if the table is accepted. */
static void offer_table(const char *name) {
  static uint64_t tables[8];
  static size_t count;
  int status = IN(REGISTER, rocprofiler_register_library_api_table,
                  "rocprofiler_register_library_api_table")(
      name, NULL, 70204, &(void *){&tables[count++]}, 1, &(uint64_t){0});
  printf("result accepted %s %d\n", name, status == SUCCESS);
}

static void call_roctx(const char *verb, const char *path, const char *word) {
  if (strcmp(verb, "mark") == 0) {
    void (*mark)(const char *) = IN(path, void(const char *), "roctxMarkA");
    mark(word);
    errno = EDOM;
    mark(word);
    printf("result errno %d\n", errno);
  } else if (strcmp(verb, "push") == 0) {
    printf("result push %d\n", IN(path, int(const char *), "roctxRangePushA")(word));
  } else if (strcmp(verb, "pop") == 0) {
    printf("result pop %d\n", IN(path, int(void), "roctxRangePop")());
  } else if (strcmp(verb, "start") == 0) {
    printf("result start %lu\n", IN(path, uint64_t(const char *), "roctxRangeStartA")(word));
  } else {
    IN(path, void(uint64_t), "roctxRangeStop")((uint64_t)number(word));
  }
}

static void run_kernel(void) {
  struct gpu gpu = gpu_open(0, 64);
  dispatch(gpu.queue, find_kernel(&gpu, "alpha.kd"), GRID, gpu.signal);
  await(gpu.signal);
  gpu_close(&gpu);
}

/* steps STEP...: each is words joined by commas.
 *   init, shut_down, kernel    the last has its own hsa_init, queue and hsa_shut_down
 *   open,PATH  set,NAME=VALUE  offer,TABLE  replay,all|nonpropagated
 *   mark|push|start,PATH,NAME  pop,PATH  stop,PATH,ID    a mark is made twice */
SCENARIO(steps) {
  for (; *arguments; arguments++) {
    char *rest = *arguments;
    const char *verb = strsep(&rest, ",");
    char *word = strsep(&rest, ",");
    if (strcmp(verb, "init") == 0) {
      SUCCEEDS(hsa_init());
    } else if (strcmp(verb, "shut_down") == 0) {
      SUCCEEDS(hsa_shut_down());
    } else if (strcmp(verb, "kernel") == 0) {
      run_kernel();
    } else if (strcmp(verb, "open") == 0) {
      open_library(word);
    } else if (strcmp(verb, "set") == 0) {
      OK(putenv(word));
    } else if (strcmp(verb, "offer") == 0) {
      offer_table(word);
    } else if (strcmp(verb, "replay") == 0) {
      char name[128];
      snprintf(name, sizeof name, "rocprofiler_register_invoke_%s_registrations", word);
      OK(IN(REGISTER, int(void), name)());
    } else {
      call_roctx(verb, word, rest);
    }
  }
  for (char **variable = environ; *variable; variable++)
    if (strncmp(*variable, "ROCP", 4) == 0)
      printf("result variable %s\n", *variable);
}
