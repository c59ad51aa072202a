#include "cli/probe/isolate.h"

#include "base/files.h"
#include "base/now.h"
#include "support/units.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLL_MS = 5, LONGEST_OUTPUT = 8 << 20 };

static _Noreturn void run_child(int descriptor, void (*probe)(FILE *, const void *),
                                const void *context) {
  static const char *const collector_variables[] = {
      "OPENCL_LAYERS", "HSA_TOOLS_LIB", "CUDA_INJECTION64_PATH", "NVTX_INJECTION64_PATH",
      "GPUTAP_OUTPUT" /* which wakes a layer that is registered system-wide */};
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0});
  FILE *out = fdopen(fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1), "w");
  int nowhere = open("/dev/null", O_RDWR);
  for (int stream = STDIN_FILENO; nowhere >= 0 && stream <= STDERR_FILENO; stream++)
    dup2(nowhere, stream);
  for (size_t at = 0; at < COUNT_OF(collector_variables); at++)
    unsetenv(collector_variables[at]);
  if (out)
    probe(out, context);
  _exit(out ? EXIT_SUCCESS : EXIT_FAILURE);
}

static bool read_some(int descriptor, struct text *output) {
  char bytes[4096];
  ssize_t got = read(descriptor, bytes, sizeof bytes);
  if (got > 0 && output->length < LONGEST_OUTPUT)
    text_add_bytes(output, bytes, (size_t)got);
  return got > 0;
}

/* Waits for the child, not for the pipe: a driver's own children may keep that open. */
static bool collect(pid_t child, int descriptor, uint64_t deadline, struct text *output,
                    int *status) {
  struct pollfd readable = {descriptor, POLLIN, 0};
  while (waitpid(child, status, WNOHANG) == 0) {
    if (now_ns(CLOCK_MONOTONIC) > deadline)
      return false;
    if (poll(&readable, 1, readable.fd < 0 ? 1 : POLL_MS) > 0 && !read_some(descriptor, output))
      readable.fd = -1;
  }
  while (output->length < LONGEST_OUTPUT && read_some(descriptor, output))
    continue;
  return true;
}

struct probe_result isolate(void (*probe)(FILE *, const void *), const void *context,
                            unsigned limit_s) {
  struct probe_result result = {0};
  int ends[2];
  fflush(NULL);
  signal(SIGCHLD, SIG_DFL);
  pid_t child = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
  if (child < 0) {
    result.failure = format_text("could not be started: %s", strerror(errno));
    return result;
  }
  if (!child)
    run_child(ends[1], probe, context);
  close(ends[1]);
  fcntl(ends[0], F_SETFL, O_NONBLOCK);

  struct text output = {0};
  int status = 0;
  if (!collect(child, ends[0], now_ns(CLOCK_MONOTONIC) + (uint64_t)limit_s * NS_PER_SECOND, &output,
               &status)) {
    result.failure = format_text("did not finish within %u s", limit_s);
    kill(child, SIGKILL);
    /* A process stuck in a kernel driver may not die even now. */
    collect(child, ends[0], now_ns(CLOCK_MONOTONIC) + NS_PER_SECOND, &output, &status);
  } else if (WIFSIGNALED(status)) {
    result.failure = format_text("crashed with %s", as_signal(WTERMSIG(status)).text);
  } else if (WEXITSTATUS(status)) {
    result.failure = format_text("exited with status %d", WEXITSTATUS(status));
  }
  close(ends[0]);
  OWNED char *text = text_take(&output);
  for (char *rest = NULL, *line = strtok_r(text, "\n", &rest); line;
       line = strtok_r(NULL, "\n", &rest))
    strings_add(&result.lines, line);
  return result;
}

void probe_tell(FILE *out, const char *key, const char *format, ...) {
  char value[4096];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(value, sizeof value, format, arguments);
  va_end(arguments);
  fprintf(out, "%s %.*s\n", key, (int)strcspn(value, "\n"), value);
  fflush(out);
}

void *probe_open(FILE *out, const char *library) {
  void *handle = dlopen(library, RTLD_LAZY);
  struct link_map *loaded = NULL;
  if (handle && dlinfo(handle, RTLD_DI_LINKMAP, (void *)&loaded) == 0)
    probe_tell(out, "path", "%s", loaded->l_name);
  else
    probe_tell(out, "error", "%s", dlerror());
  return handle;
}

const char *probe_line_value(const char *line, const char *key) {
  return starts_with(line, key) && line[strlen(key)] == ' ' ? line + strlen(key) + 1 : NULL;
}

const char *probe_value(const struct probe_result *result, const char *key) {
  FOR_EACH (line, result->lines)
    if (probe_line_value(*line, key))
      return probe_line_value(*line, key);
  return NULL;
}

const char *probe_error(const struct probe_result *result) {
  return result->failure ? result->failure : probe_value(result, "error");
}

void probe_result_free(struct probe_result *result) {
  strings_free(&result->lines);
  free(result->failure);
}
