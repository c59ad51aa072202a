#include "cli/launch/linux/stop_causes.h"

#include "base/files.h"
#include "base/os/clocks.h"
#include "format/records.h"

#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

/* A script may clear up after its `timeout`, and a program after a request to stop. */
enum { CLEARING_UP_S = 2, SHUTTING_DOWN_S = 300 };

static uint64_t since_boot_ns(void) {
  return read_clock_ns(CLOCK_BOOTTIME);
}

/* It counts those of every control group too. */
static uint64_t memory_kills_since_boot(void) {
  static const char key[] = "\noom_kill ";
  OWNED char *text = read_file("/proc/vmstat", 1 << 16, NULL);
  const char *at = text ? strstr(text, key) : NULL;
  return at ? strtoull(at + strlen(key), NULL, 10) : GTAP_UNKNOWN;
}

void stop_causes_begin(struct stop_causes *causes) {
  *causes = (struct stop_causes){.memory_kills_before = memory_kills_since_boot()};
}

static char *describe_sender(const siginfo_t *signal) {
  struct process_stat stat;
  if (signal->si_code > 0 && (signal->si_signo == SIGINT || signal->si_signo == SIGQUIT))
    return format_text("the keyboard");
  if (signal->si_code > 0)
    return format_text("%s", signal->si_signo == SIGHUP ? "a terminal that closed" : "the kernel");
  if (!signal->si_pid)
    return format_text("outside the container");
  if (procfs_is_usable() && procfs_stat(signal->si_pid, &stat))
    return format_text("process %d (%s)", signal->si_pid, stat.name);
  return format_text("process %d", signal->si_pid);
}

void stop_causes_add_signal(struct stop_causes *causes, const siginfo_t *signal) {
  if (signal->si_signo == SIGCHLD || signal->si_signo >= NSIG)
    return;
  OWNED char *sender = describe_sender(signal);
  __typeof__(&causes->signals[0]) noted = &causes->signals[signal->si_signo];
  noted->at_ns = since_boot_ns();
  snprintf(noted->sender, sizeof noted->sender, "%s", sender);
}

static bool takes_a_value(const char *option) {
  return strcmp(option, "-s") == 0 || strcmp(option, "-k") == 0 ||
         strcmp(option, "--signal") == 0 || strcmp(option, "--kill-after") == 0;
}

/* From its command line. 0 stands for none, as it does there. */
static uint64_t limit_of(pid_t pid) {
  enum { LONGEST_S = 1000000000 };
  size_t length = 0;
  OWNED char *words = procfs_read(pid, "cmdline", &length);
  for (const char *word = words, *previous = NULL; words && word < words + length;
       previous = word, word += strlen(word) + 1) {
    if (!previous || *word == '-' || takes_a_value(previous))
      continue;
    char *unit = NULL;
    double seconds = strtod(word, &unit);
    seconds *= *unit == 'm' ? 60 : *unit == 'h' ? 3600 : *unit == 'd' ? 86400 : 1;
    return seconds > 0 && seconds < LONGEST_S ? (uint64_t)(seconds * NS_PER_SECOND) : 0;
  }
  return 0;
}

void stop_causes_add_process(struct stop_causes *causes, pid_t pid,
                             const struct process_stat *stat) {
  if (strcmp(stat->name, "timeout") != 0)
    return;
  FOR_EACH (known, causes->time_limits)
    if (known->pid == pid)
      return;
  uint64_t limit_ns = limit_of(pid);
  uint64_t start_ns = stat->start_time * (NS_PER_SECOND / (uint64_t)sysconf(_SC_CLK_TCK));
  if (limit_ns)
    APPEND(causes->time_limits, (struct time_limit){pid, limit_ns, .due_ns = start_ns + limit_ns});
}

void stop_causes_check_limits(struct stop_causes *causes) {
  uint64_t now = since_boot_ns();
  size_t kept = 0;
  FOR_EACH (limit, causes->time_limits) {
    struct process_stat stat;
    if (!limit->gone_ns && (!procfs_stat(limit->pid, &stat) || procfs_has_ended(&stat)))
      limit->gone_ns = now;
    if (!limit->gone_ns || (limit->gone_ns >= limit->due_ns &&
                            now - limit->gone_ns < (uint64_t)CLEARING_UP_S * NS_PER_SECOND))
      causes->time_limits.items[kept++] = *limit;
  }
  causes->time_limits.count = kept;
}

/* The kernel holds the limit against a count of ticks. That clock's id is the one of the exact
 * clock without its last two bits. 0 if the process has gone. */
static uint64_t cpu_used_ns(pid_t pid) {
  clockid_t exact = 0;
  struct timespec used;
  if (clock_getcpuclockid(pid, &exact) != 0 || clock_gettime(exact & ~3, &used) != 0)
    return 0;
  return (uint64_t)used.tv_sec * NS_PER_SECOND + (uint64_t)used.tv_nsec;
}

void stop_causes_check_cpu(struct stop_causes *causes, pid_t pid) {
  enum { SAMPLES_AHEAD = 3 };
  struct rlimit limit;
  if (prlimit(pid, RLIMIT_CPU, NULL, &limit) != 0 || limit.rlim_max > UINT32_MAX)
    return;
  uint64_t *before = map_get(&causes->cpu_used, (uint64_t)pid);
  if (!before) {
    before = NEW(uint64_t);
    must(map_put(&causes->cpu_used, (uint64_t)pid, before) ? before : NULL);
  }
  /* Its parent may reap it before the next sample, so its pace has to tell. */
  uint64_t used = cpu_used_ns(pid);
  uint64_t pace = *before && used > *before ? used - *before : 0;
  *before = used;
  if (used + SAMPLES_AHEAD * pace >= limit.rlim_max * NS_PER_SECOND) {
    causes->cpu_limit_ns = limit.rlim_max * NS_PER_SECOND;
    causes->cpu_limit_seen_ns = since_boot_ns();
  }
}

/* The command shares these with the launcher. A terminal that closed gives a signal instead. */
static bool has_lost_reader(int descriptor) {
  struct pollfd output = {descriptor, POLLOUT, 0};
  return poll(&output, 1, 0) > 0 && output.revents & (POLLERR | POLLHUP) && !isatty(descriptor);
}

/* The one that the command died of, or else a recent request to stop. */
static int telling_signal(const struct stop_causes *causes, struct process_ending ending,
                          uint64_t now) {
  static const int requests[] = {SIGTERM, SIGINT, SIGHUP, SIGQUIT, SIGXCPU};
  int own = ending.signal ? ending.signal : ending.status - STATUS_SIGNAL_BASE;
  if (own > 0 && own < NSIG && causes->signals[own].at_ns)
    return own;
  int latest = 0;
  for (size_t at = 0; at < COUNT_OF(requests); at++) {
    uint64_t came = causes->signals[requests[at]].at_ns;
    if (came > causes->signals[latest].at_ns &&
        now - came < (uint64_t)SHUTTING_DOWN_S * NS_PER_SECOND)
      latest = requests[at];
  }
  return latest;
}

struct outside_causes stop_causes_end(struct stop_causes *causes, struct process_ending ending) {
  uint64_t now = since_boot_ns();
  uint64_t kills = memory_kills_since_boot();
  bool are_counted = kills != GTAP_UNKNOWN && kills >= causes->memory_kills_before;
  struct outside_causes found = {.sent_signal = telling_signal(causes, ending, now),
                                 .memory_kills = are_counted ? kills - causes->memory_kills_before
                                                             : GTAP_UNKNOWN};
  found.sent_before_ns = now - causes->signals[found.sent_signal].at_ns;
  memcpy(found.sender, causes->signals[found.sent_signal].sender, sizeof found.sender);
  FOR_EACH (limit, causes->time_limits)
    found.time_limit_ns = limit->gone_ns ? limit->limit_ns : found.time_limit_ns;
  if (now - causes->cpu_limit_seen_ns < (uint64_t)CLEARING_UP_S * NS_PER_SECOND)
    found.cpu_limit_ns = causes->cpu_limit_ns;
  found.reader_gone = has_lost_reader(STDOUT_FILENO) || has_lost_reader(STDERR_FILENO);
  map_free_with_values(&causes->cpu_used);
  free(causes->time_limits.items);
  return found;
}
