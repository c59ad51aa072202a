#include "merge/read/demangle.h"

#include "base/files.h"
#include "support/text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
  LONGEST_NAME = 64 << 10,
  LONGEST_SAFE_SYMBOL = 2048,
  LARGEST_SAFE_EXPANSION = 4 << 20,
  TRIAL_MICROSECONDS = 50000,
  MOST_FAILED_TRIALS = 20,
};

/* From libc++abi or libstdc++, whose header is not C. */
char *__cxa_demangle(const char *name, char *buffer, size_t *length, int *status); // NOLINT

static char *demangle_here(const char *symbol) {
  return __cxa_demangle(symbol, NULL, NULL, &(int){0});
}

/* The demangler has no limits. Nesting takes stack, and each new reference back to an earlier part,
 * or expansion of a pack, can double the name. */
static bool is_surely_cheap(const char *symbol) {
  size_t bound = strlen(symbol);
  if (bound > LONGEST_SAFE_SYMBOL)
    return false;
  for (const char *at = symbol; *at && bound <= LARGEST_SAFE_EXPANSION; at++) {
    size_t length = 1 + strspn(at + 1, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    bool refers = (*at == 'S' || *at == 'T') && at[length] == '_';
    if (refers && !memmem(symbol, (size_t)(at - symbol), at, length + 1))
      bound *= 2;
    else if (starts_with(at, "Dp") || starts_with(at, "sp"))
      bound *= 8;
  }
  return bound <= LARGEST_SAFE_EXPANSION;
}

static _Noreturn void run_trial(const char *symbol, int answer) {
  prctl(PR_SET_DUMPABLE, 0);
  signal(SIGSEGV, SIG_DFL);
  signal(SIGPROF, SIG_DFL);
  close(STDERR_FILENO);
  setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_usec = TRIAL_MICROSECONDS}, NULL);
  const char *name = demangle_here(symbol);
  name = name ? name : symbol;
  _exit(write(answer, name, strlen(name) + 1) < 0);
}

/* In a child, which may crash or run out of time. */
static char *demangle_apart(const char *symbol) {
  static unsigned failures;
  int ends[2];
  if (failures >= MOST_FAILED_TRIALS || pipe2(ends, O_CLOEXEC) != 0)
    return NULL;
  pid_t child = fork();
  if (!child) {
    close(ends[0]);
    run_trial(symbol, ends[1]);
  }
  close(ends[1]);
  FILE *answer = must(fdopen(ends[0], "r"));
  OWNED char *name = must(malloc(LONGEST_NAME + 1));
  size_t length = fread(name, 1, LONGEST_NAME + 1, answer);
  fclose(answer);
  if (child > 0)
    TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
  failures += !length;
  return length && !name[length - 1] ? must(strdup(name)) : NULL;
}

/* Without the prefix, a kernel called "f" would come back as "float". */
char *demangle(const char *symbol) {
  char *name = NULL;
  if (starts_with(symbol, "_Z"))
    name = is_surely_cheap(symbol) ? demangle_here(symbol) : demangle_apart(symbol);
  if (name && strlen(name) <= LONGEST_NAME)
    return name;
  free(name);
  return must(strdup(symbol));
}
