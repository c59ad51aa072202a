/* Numbers as people read them. Use as printf("%s", as_time(ns).text). */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct figure {
  char text[32];
};

/* Whether "µs" may be used for "us". */
extern bool units_use_unicode;

struct figure as_count(uint64_t count);
struct figure as_plain(uint64_t number);
struct figure as_time(uint64_t ns);
struct figure as_bytes(uint64_t bytes);
struct figure as_bandwidth(uint64_t bytes, uint64_t ns);
struct figure as_percent(uint64_t part, uint64_t whole);
/* These read "unknown" for NaN. A share is from 0 to 1, and shown as a percentage. */
struct figure as_share(double share);
struct figure as_rate(double bytes_per_second);
struct figure as_real(double number);

/* Result files have Linux's numbers, on whichever system they are read. */
enum {
  SIGNAL_HUP = 1,
  SIGNAL_INT = 2,
  SIGNAL_QUIT = 3,
  SIGNAL_ILL = 4,
  SIGNAL_TRAP = 5,
  SIGNAL_ABRT = 6,
  SIGNAL_BUS = 7,
  SIGNAL_FPE = 8,
  SIGNAL_KILL = 9,
  SIGNAL_SEGV = 11,
  SIGNAL_PIPE = 13,
  SIGNAL_ALRM = 14,
  SIGNAL_TERM = 15,
  SIGNAL_XCPU = 24,
  SIGNAL_XFSZ = 25,
  SIGNAL_SYS = 31,
  SIGNAL_LIMIT = 65
};

/* Such as "SIGSEGV". */
struct figure as_signal(int number);
