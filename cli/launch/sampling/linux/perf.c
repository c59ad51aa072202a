#include "cli/launch/sampling/linux/perf.h"

#include "base/os/processes.h"
#include "base/os/threads.h"
#include "cli/launch/sampling/linux/descriptors.h"
#include "cli/launch/sampling/linux/refusals.h"

#include <asm/perf_regs.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
  MOST_PROBES = 256,
  RING_BYTES = 32 << 10,
  STACK_BYTES = RING_BYTES - 512,
  /* Where the kernel's own time may not be sampled, the timer fires in vain until the thread is
   * back. So it is slower there, and slower again for a thread that stays long. */
  PERIOD_NS = 10000,
  USER_PERIOD_NS = 40000,
  LONGEST_PERIOD_NS = 16 * USER_PERIOD_NS,
  /* An answer that is later than this says too little about the time of the request. */
  LATEST_ANSWER_NS = 250000,
};

/* A sample has its registers in the order of the kernel's numbers. */
#if defined(__x86_64__)
static const uint64_t WANTED_REGISTERS =
    1 << PERF_REG_X86_BP | 1 << PERF_REG_X86_SP | 1 << PERF_REG_X86_IP;
enum { AT_FP, AT_SP, AT_PC, REGISTER_COUNT, AT_LINK = REGISTER_COUNT };
#else
static const uint64_t WANTED_REGISTERS = UINT64_C(15) << PERF_REG_ARM64_X29;
enum { AT_FP, AT_LINK, AT_SP, AT_PC, REGISTER_COUNT };
#endif

struct perf_record {
  struct perf_event_header header;
  uint64_t steady_ns;
  uint64_t count_ns;
  uint64_t abi;
  uint64_t registers[REGISTER_COUNT];
  uint64_t size; /* less than was asked for, where the stack is near the end of all addresses */
  uint8_t stack[STACK_BYTES];
  uint64_t filled;
};

struct perf_probe {
  int event;
  struct perf_event_mmap_page *ring;
  size_t mapped;
  uint64_t count_ns;         /* at the last request */
  uint64_t checked_count_ns; /* at the last check of that request */
  uint64_t period_ns;
  bool has_request_left; /* from one that was not answered */
};

static size_t probe_count;
static bool excludes_kernel;
static bool is_preparing;

static int open_event(uint32_t thread, bool without_kernel) {
  struct perf_event_attr event = {
      .size = sizeof event,
      .type = PERF_TYPE_SOFTWARE,
      .config = PERF_COUNT_SW_CPU_CLOCK,
      .sample_period = without_kernel ? USER_PERIOD_NS : PERIOD_NS,
      .sample_type =
          PERF_SAMPLE_TIME | PERF_SAMPLE_READ | PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER,
      .sample_regs_user = WANTED_REGISTERS,
      .sample_stack_user = STACK_BYTES,
      .use_clockid = true,
      .clockid = CLOCK_MONOTONIC,
      .wakeup_events = 1,
      .disabled = true,
      .exclude_kernel = without_kernel,
      .exclude_hv = true,
  };
  return (int)syscall(SYS_perf_event_open, &event, thread, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

static void open_first_event(void *unused) {
  (void)unused;
  open_event(os_process_id(), true);
  STORE_RELEASE(is_preparing, false);
}

void perf_prepare(void) {
  static struct os_thread thread;
  if (thread.run || refusal_of(GUARDED_PERF))
    return;
  is_preparing = true;
  if (!os_thread_start_background(&thread, "perf", open_first_event))
    is_preparing = false;
}

static int open_permitted_event(uint32_t thread) {
  errno = EAGAIN;
  if (LOAD_ACQUIRE(is_preparing))
    return -1;
  errno = probe_count == MOST_PROBES ? EMFILE : refusal_of(GUARDED_PERF);
  if (errno)
    return -1;
  int event = open_event(thread, excludes_kernel);
  if (event < 0 && !excludes_kernel && (errno == EACCES || errno == EPERM)) {
    event = open_event(thread, true);
    excludes_kernel = event >= 0;
  }
  if (event >= 0 && !descriptor_may_stay(event, true)) {
    close(event);
    errno = EMFILE;
    return -1;
  }
  return event;
}

struct perf_probe *perf_open(uint32_t thread) {
  int event = open_permitted_event(thread);
  if (event < 0)
    return NULL;
  size_t page = (size_t)sysconf(_SC_PAGESIZE);
  size_t mapped = page + MAX(page, RING_BYTES);
  void *ring = mmap(NULL, mapped, PROT_READ | PROT_WRITE, MAP_SHARED, event, 0);
  if (ring == MAP_FAILED) {
    close(event);
    errno = ENOBUFS;
    return NULL;
  }
  struct perf_probe *probe = NEW(struct perf_probe);
  *probe = (struct perf_probe){event, ring, mapped,
                               .period_ns = excludes_kernel ? USER_PERIOD_NS : PERIOD_NS};
  probe_count++;
  return probe;
}

void perf_close(struct perf_probe *probe) {
  if (!probe)
    return;
  munmap(probe->ring, probe->mapped);
  close(probe->event);
  free(probe);
  probe_count--;
}

/* The event turns itself off after as many samples as it was refreshed by. */
void perf_ask(struct perf_probe *probe) {
  probe->checked_count_ns = UINT64_MAX;
  if (probe->has_request_left)
    ioctl(probe->event, PERF_EVENT_IOC_ENABLE, 0);
  else
    ioctl(probe->event, PERF_EVENT_IOC_REFRESH, 1);
}

int perf_descriptor(const struct perf_probe *probe) {
  return probe->event;
}

bool perf_has_answer(const struct perf_probe *probe) {
  return LOAD_ACQUIRE(probe->ring->data_head) != probe->ring->data_tail;
}

static bool is_too_late(const struct perf_probe *probe, uint64_t delay_ns) {
  return delay_ns > probe->period_ns + LATEST_ANSWER_NS;
}

/* The kernel now and then drops a request. The count then stands still although the thread runs. */
bool perf_may_still_answer(struct perf_probe *probe) {
  uint64_t before = probe->checked_count_ns;
  if (perf_has_answer(probe) || read(probe->event, &probe->checked_count_ns, sizeof before) < 0)
    return false;
  return probe->checked_count_ns != before &&
         !is_too_late(probe, probe->checked_count_ns - probe->count_ns);
}

static void copy_from_ring(const struct perf_probe *probe, uint64_t position, void *bytes,
                           size_t length) {
  const uint8_t *data = (const uint8_t *)probe->ring + probe->ring->data_offset;
  size_t start = position % probe->ring->data_size;
  size_t first = MIN(length, probe->ring->data_size - start);
  memcpy(bytes, data + start, first);
  memcpy((uint8_t *)bytes + first, data, length - first);
}

/* Empties the ring. Only the filled part of the stack is copied. */
static bool read_sample(struct perf_probe *probe, struct perf_record *record) {
  const size_t stack_at = offsetof(struct perf_record, stack);
  uint64_t head = LOAD_ACQUIRE(probe->ring->data_head);
  bool is_found = false;
  for (uint64_t at = probe->ring->data_tail; at < head && !is_found; at += record->header.size) {
    copy_from_ring(probe, at, record, stack_at);
    is_found = record->header.type == PERF_RECORD_SAMPLE &&
               record->abi == PERF_SAMPLE_REGS_ABI_64 && record->size <= STACK_BYTES &&
               record->header.size == stack_at + record->size + sizeof record->filled;
    if (!is_found)
      continue;
    copy_from_ring(probe, at + stack_at + record->size, &record->filled, sizeof record->filled);
    copy_from_ring(probe, at + stack_at, record->stack, MIN(record->filled, STACK_BYTES));
  }
  STORE_RELEASE(probe->ring->data_tail, head);
  return is_found;
}

static void set_period(struct perf_probe *probe, uint64_t period_ns) {
  if (excludes_kernel && period_ns != probe->period_ns &&
      ioctl(probe->event, PERF_EVENT_IOC_PERIOD, &period_ns) == 0)
    probe->period_ns = period_ns;
}

bool perf_take(struct perf_probe *probe, struct perf_answer *answer) {
  static struct perf_record record;
  if (!perf_has_answer(probe))
    ioctl(probe->event, PERF_EVENT_IOC_DISABLE, 0);
  probe->has_request_left = !perf_has_answer(probe);
  bool is_answered = read_sample(probe, &record);
  uint64_t before = probe->count_ns;
  if (read(probe->event, &probe->count_ns, sizeof probe->count_ns) < 0)
    return false;
  uint64_t delay = (is_answered ? record.count_ns : probe->count_ns) - before;
  if (excludes_kernel && is_too_late(probe, delay)) {
    set_period(probe, MIN(2 * probe->period_ns, LONGEST_PERIOD_NS));
    return false;
  }
  if (!is_answered)
    return false;
  set_period(probe, MAX(probe->period_ns / 2, USER_PERIOD_NS));
  uint64_t values[REGISTER_COUNT + 1] = {0};
  memcpy(values, record.registers, sizeof record.registers);
  *answer = (struct perf_answer){{values[AT_PC], values[AT_SP], values[AT_FP], values[AT_LINK]},
                                 {values[AT_SP], record.stack, MIN(record.filled, STACK_BYTES)},
                                 delay,
                                 record.steady_ns};
  return true;
}
