/* Stands in for librocprofiler-sdk-roctx, which Debian lacks. As there, every call goes through a
 * table, and the first call registers three tables. */
#include "tests/hsa/rocprofiler/rocprofiler.h"

#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#pragma GCC diagnostic ignored "-Wmissing-prototypes"

static _Thread_local int depth;

static void mark(const char *name) {
  (void)name;
}

static int push(const char *name) {
  (void)name;
  return depth++;
}

static int pop(void) {
  return depth ? --depth : -1;
}

static uint64_t start(const char *name) {
  static uint64_t last_id;
  (void)name;
  return FETCH_ADD(last_id, 1) + 1;
}

static void stop(uint64_t id) {
  (void)id;
}

static int thread_id(uint64_t *id) {
  *id = (uint64_t)gettid();
  return 0;
}

static struct core_table core = {sizeof core, mark, push, pop, start, stop, thread_id};

static uint32_t version(void) {
  return 10000;
}

static void register_tables(void) {
  static uint64_t control[3] = {sizeof control};
  static uint64_t names[5] = {sizeof names};
  int status = rocprofiler_register_library_api_table(
      "roctx", version, version(), (void *[]){&core, control, names}, 3, &(uint64_t){0});
  if (status != SUCCESS && status != NO_TOOLS)
    fprintf(stderr, "stand-in: rocprofiler-register failed with %d\n", status);
}

static const struct core_table *table(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, register_tables);
  return &core;
}

EXPORTED void roctxMarkA(const char *name) {
  table()->mark(name);
}

EXPORTED int roctxRangePushA(const char *name) {
  return table()->push(name);
}

EXPORTED int roctxRangePop(void) {
  return table()->pop();
}

EXPORTED uint64_t roctxRangeStartA(const char *name) {
  return table()->start(name);
}

EXPORTED void roctxRangeStop(uint64_t id) {
  table()->stop(id);
}

EXPORTED int roctxGetThreadId(uint64_t *id) {
  return table()->thread_id(id);
}
