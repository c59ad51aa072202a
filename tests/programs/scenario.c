#include "tests/programs/scenario.h"

#include <fcntl.h>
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

void check(int status, const char *what) {
  if (status) {
    fprintf(stderr, "%s gave %d\n", what, status);
    _exit(STATUS_SCENARIO_BROKE);
  }
}

long number(const char *argument) {
  return strtol(argument, NULL, 10);
}

long status_kib(const char *key) {
  char text[4096] = "";
  int descriptor = open("/proc/self/status", O_RDONLY);
  OK(read(descriptor, text, sizeof text - 1) <= 0);
  close(descriptor);
  const char *line = strstr(text, key);
  return line ? number(line + strlen(key) + 1) : -1;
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
