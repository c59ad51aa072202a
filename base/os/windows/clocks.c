#include "base/os/clocks.h"

#include "base/os/windows/win32.h"

static uint64_t counter_frequency(void) {
  LARGE_INTEGER frequency;
  QueryPerformanceFrequency(&frequency);
  return (uint64_t)frequency.QuadPart;
}

uint64_t windows_counter_ns(void) {
  LARGE_INTEGER now;
  QueryPerformanceCounter(&now);
  uint64_t count = (uint64_t)now.QuadPart;
  uint64_t frequency = counter_frequency();
  return count / frequency * NS_PER_SECOND + count % frequency * NS_PER_SECOND / frequency;
}

uint64_t windows_thread_cpu_ns(void) {
  FILETIME unused;
  FILETIME kernel = {0};
  FILETIME user = {0};
  GetThreadTimes(GetCurrentThread(), &unused, &unused, &kernel, &user);
  return ns_of(kernel) + ns_of(user);
}

uint64_t windows_wall_ns(void) {
  FILETIME now;
  GetSystemTimePreciseAsFileTime(&now);
  return wall_ns_of(now);
}

/* This counter goes on while the machine sleeps. */
uint64_t os_boot_ns(void) {
  return windows_counter_ns();
}

uint64_t os_wall_clock_error_ns(void) {
  return 0;
}

struct tm os_local_time(void) {
  struct tm now = {0};
  localtime_s(&now, &(time_t){time(NULL)});
  return now;
}

/* Otherwise Windows counts by one of the motherboard's timers. */
bool os_trusts_cpu_counter(void) {
  enum { EVENT_TIMER_HZ = 14318180, POWER_TIMER_HZ = 3579545 };
  return counter_frequency() != EVENT_TIMER_HZ && counter_frequency() != POWER_TIMER_HZ;
}
