#include "base/os/clocks.h"

#include "base/files.h"
#include "base/os/linux/procfs.h"

#include <stdlib.h>
#include <string.h>
#include <sys/timex.h>

uint64_t os_boot_ns(void) {
  uint64_t now = read_clock_ns(CLOCK_BOOTTIME);
  char *offsets = procfs_read(0, "timens_offsets", NULL);
  char *at = offsets ? strstr(offsets, "boottime") : NULL;
  if (at) {
    now -= (uint64_t)strtoll(at + strlen("boottime"), &at, 10) * NS_PER_SECOND;
    now -= strtoull(at, NULL, 10);
  }
  free(offsets);
  return now;
}

/* A system-call filter may answer adjtimex with a signal. */
uint64_t os_wall_clock_error_ns(void) {
  struct timex state = {0};
  char *status = procfs_read(0, "status", NULL);
  bool unfiltered = status && strstr(status, "\nSeccomp:\t0");
  free(status);
  if (!unfiltered || adjtimex(&state) < 0 || state.status & STA_UNSYNC)
    return 0;
  return (uint64_t)MAX(state.maxerror, 1) * 1000;
}

struct tm os_local_time(void) {
  struct tm now = {0};
  localtime_r(&(time_t){time(NULL)}, &now);
  return now;
}

bool os_trusts_cpu_counter(void) {
  char *sources =
      read_file("/sys/devices/system/clocksource/clocksource0/available_clocksource", 256, NULL);
  bool trusted = !sources || strstr(sources, "tsc ");
  free(sources);
  return trusted;
}
