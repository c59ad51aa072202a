/* What the device tells the tests. Each line is one write, so threads and processes can share. */
#include "tests/hsa/driver/driver.h"

#include <fcntl.h>
#include <stdarg.h>

static int open_log(const char *variable) {
  const char *path = variable_or(variable, NULL);
  int file = path ? open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666) : -1;
  if (path && file < 0)
    give_up("cannot write to %s", path);
  return file;
}

void log_line(unsigned queue, const char *format, ...) {
  int file = open_log("STUB_LOG");
  if (file < 0)
    return;
  char text[320];
  va_list values;
  va_start(values, format);
  vsnprintf(text, sizeof text, format, values);
  va_end(values);
  dprintf(file, "%u %s\n", queue, text);
  close(file);
}

void log_truth(uint64_t start_ns, uint64_t duration_ns) {
  int file = open_log("STUB_TRUTH");
  if (file < 0)
    return;
  dprintf(file, "%lu %lu\n", start_ns, duration_ns);
  close(file);
}

void give_up(const char *format, ...) {
  char text[320];
  va_list values;
  va_start(values, format);
  vsnprintf(text, sizeof text, format, values);
  va_end(values);
  fprintf(stderr, "stand-in: %s\n", text);
  abort();
}
