#include "cli/probe/probe.h"

#include "base/files.h"
#include "base/os/libraries.h"
#include "support/exceptions.h"
#include "support/tools.h"
#include "support/units.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>

struct probe_result probe_run(unsigned limit_s, const char *const *words) {
  struct helper_program program = {.arguments = words,
                                   .limit_ns = (uint64_t)limit_s * NS_PER_SECOND};
  struct text output = {0};
  struct process_ending ending;
  fflush(NULL); /* what has been found so far need not wait for this */
  int error = run_into_text(program, &output, &ending);
  struct probe_result result = {0};
  OWNED char *code = describe_exit_code((uint32_t)ending.status);
  if (error == ETIMEDOUT)
    result.failure = format_text("did not finish within %u s", limit_s);
  else if (error)
    result.failure = format_text("could not be started: %s", strerror(error));
  else if (is_crash_code((uint32_t)ending.status))
    result.failure = format_text("crashed with %s", code);
  else if (ending.signal)
    result.failure = format_text("crashed with %s", as_signal(ending.signal).text);
  else if (ending.status)
    result.failure = format_text("exited with status %s", code);
  OWNED char *text = text_take(&output);
  for (char *rest = text, *line; (line = strsep(&rest, "\n"));)
    if (*line)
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

void probe_tell_counter(void *out, const char *name, const char *note, const char *description) {
  probe_tell(out, "counter", "%s\t%s\t%s", name, note ? note : "", description ? description : "");
}

void *probe_open(FILE *out, const char *library) {
  void *handle = os_library_open(library);
  if (handle)
    probe_tell(out, "path", "%s", or_unknown(os_library_path(handle)));
  else
    probe_tell(out, "error", "%s", os_library_error());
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

void probe_values(const struct probe_result *result, const char *key, struct strings *values) {
  FOR_EACH (line, result->lines)
    if (probe_line_value(*line, key))
      strings_add(values, probe_line_value(*line, key));
}

const char *probe_error(const struct probe_result *result) {
  return result->failure ? result->failure : probe_value(result, "error");
}

void probe_result_free(struct probe_result *result) {
  strings_free(&result->lines);
  free(result->failure);
}
