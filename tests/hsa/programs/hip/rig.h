/* What the HIP scenarios share. They print:
 *   result NAME right|wrong   something that the program can check by itself
 *   call NAME COUNT           at the end, for each hip* function that it called
 *   kernel fold COUNT         at the end, for the runs of its one kernel, those in graphs too
 *   unsupported WHAT          with status 77, if this release or GPU cannot run the scenario */
#pragma once

#include <hip/hip_runtime.h>

#include <atomic>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <unistd.h>

enum { STATUS_UNSUPPORTED = 77, STATUS_SCENARIO_BROKE = 99 };
enum { MOST_FUNCTIONS = 128, POLL_US = 100 };
constexpr size_t KIB = 1024, MIB = KIB * KIB;

static const struct Scenario *scenarios;

struct Scenario {
  const char *name;
  void (*run)(char **arguments);
  const Scenario *next;
  Scenario(const char *name, void (*run)(char **)) : name(name), run(run), next(scenarios) {
    scenarios = this;
  }
};

#define SCENARIO(name)                                                                             \
  static void run_##name(char **arguments);                                                        \
  static const Scenario scenario_##name(#name, run_##name);                                        \
  static void run_##name(__attribute__((unused)) char **arguments)

[[noreturn]] static void broke(const char *what, const char *detail = "") {
  fprintf(stderr, "hip_scenarios: %s %s\n", what, detail);
  _exit(STATUS_SCENARIO_BROKE);
}

[[noreturn]] static void unsupported(const char *what) {
  printf("unsupported %s\n", what);
  _exit(STATUS_UNSUPPORTED);
}

static bool is(const char *argument, const char *word) {
  return argument && strcmp(argument, word) == 0;
}

static long number(const char *argument) {
  if (!argument)
    broke("an argument is missing");
  return strtol(argument, nullptr, 10);
}

static void print_result(const char *name, bool right) {
  printf("result %s %s\n", name, right ? "right" : "wrong");
}

static struct {
  const char *name;
  long count;
} calls[MOST_FUNCTIONS];
static std::mutex calls_lock;
static std::atomic<long> kernels_launched;

/* Sorted by name, so that the output does not depend on which thread came first. */
static void count_call(const char *name) {
  std::lock_guard<std::mutex> held(calls_lock);
  size_t at = 0;
  while (calls[at].name && strcmp(calls[at].name, name) < 0)
    at++;
  if (!is(calls[at].name, name)) {
    memmove(calls + at + 1, calls + at, (MOST_FUNCTIONS - at - 1) * sizeof *calls);
    calls[at] = {name, 0};
  }
  calls[at].count++;
}

static void print_tallies() {
  for (size_t at = 0; calls[at].name; at++)
    printf("call %s %ld\n", calls[at].name, calls[at].count);
  printf("kernel fold %ld\n", kernels_launched.load());
}

static void check(hipError_t status, const char *name) {
  if (status == hipErrorNotSupported)
    unsupported(name);
  if (status != hipSuccess)
    broke(name, hipGetErrorName(status));
}

/* TRY gives the call's status, and HIP ends the program unless that is success. */
#define TRY(function, ...) (count_call(#function), function(__VA_ARGS__))
#define HIP(function, ...) check(TRY(function, __VA_ARGS__), #function)
#define POLL(function, ...) poll_until_ready([&] { return TRY(function, __VA_ARGS__); }, #function)

template <typename Query> static void poll_until_ready(Query query, const char *name) {
  hipError_t status;
  while ((status = query()) == hipErrorNotReady)
    usleep(POLL_US);
  check(status, name);
}

static void require(hipDeviceAttribute_t attribute, const char *what) {
  int value = 0;
  HIP(hipDeviceGetAttribute, &value, attribute, 0);
  if (!value)
    unsupported(what);
}
