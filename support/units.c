#include "support/units.h"

#include "base/macros.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

bool units_use_unicode;

struct figure as_plain(uint64_t number) {
  struct figure figure;
  snprintf(figure.text, sizeof figure.text, "%" PRIu64, number);
  return figure;
}

struct figure as_count(uint64_t count) {
  struct figure digits = as_plain(count);
  struct figure figure = {0};
  size_t length = strlen(digits.text);
  char *out = figure.text;
  for (size_t at = 0; at < length; at++) {
    if (at && (length - at) % 3 == 0)
      *out++ = ',';
    *out++ = digits.text[at];
  }
  return figure;
}

/* Three significant digits, in the largest unit that keeps the number at 1 or more. */
static struct figure scaled(double value, double step, const char *const *units,
                            size_t unit_count) {
  size_t unit = 0;
  for (; unit + 1 < unit_count && value >= step - 0.5; unit++)
    value /= step;
  int decimals = unit ? (value < 9.995) + (value < 99.95) : 0;
  struct figure figure;
  snprintf(figure.text, sizeof figure.text, "%.*f %s", decimals, value, units[unit]);
  return figure;
}

struct figure as_time(uint64_t ns) {
  const char *const units[] = {"ns", units_use_unicode ? "µs" : "us", "ms", "s"};
  return scaled((double)ns, 1000, units, COUNT_OF(units));
}

struct figure as_bytes(uint64_t bytes) {
  static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB"};
  return scaled((double)bytes, 1024, units, COUNT_OF(units));
}

struct figure as_rate(double bytes_per_second) {
  static const char *const units[] = {"B/s", "kB/s", "MB/s", "GB/s", "TB/s", "PB/s"};
  return isfinite(bytes_per_second) ? scaled(bytes_per_second, 1000, units, COUNT_OF(units))
                                    : (struct figure){"unknown"};
}

struct figure as_bandwidth(uint64_t bytes, uint64_t ns) {
  return as_rate(ns ? (double)bytes * NS_PER_SECOND / (double)ns : NAN);
}

struct figure as_share(double share) {
  struct figure figure = {"unknown"};
  if (isfinite(share))
    snprintf(figure.text, sizeof figure.text, "%.1f", 100 * share);
  return figure;
}

struct figure as_percent(uint64_t part, uint64_t whole) {
  return as_share(whole ? (double)part / (double)whole : NAN);
}

struct figure as_real(double number) {
  struct figure figure = {"unknown"};
  if (number >= 1000 && number < 1e18)
    return as_count((uint64_t)(number + 0.5));
  if (isfinite(number))
    snprintf(figure.text, sizeof figure.text, "%.4g", number);
  return figure;
}

struct figure as_signal(int number) {
  static const char *const names[] = {
      [1] = "SIGHUP",   [2] = "SIGINT",   [3] = "SIGQUIT",  [4] = "SIGILL",   [5] = "SIGTRAP",
      [6] = "SIGABRT",  [7] = "SIGBUS",   [8] = "SIGFPE",   [9] = "SIGKILL",  [10] = "SIGUSR1",
      [11] = "SIGSEGV", [12] = "SIGUSR2", [13] = "SIGPIPE", [14] = "SIGALRM", [15] = "SIGTERM",
      [24] = "SIGXCPU", [25] = "SIGXFSZ", [31] = "SIGSYS"};
  struct figure figure;
  if (number > 0 && (size_t)number < COUNT_OF(names) && names[number])
    snprintf(figure.text, sizeof figure.text, "%s", names[number]);
  else
    snprintf(figure.text, sizeof figure.text, "signal %d", number);
  return figure;
}
