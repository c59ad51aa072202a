#include "hsa_tools/serializer.h"

#include "hsa_tools/worker.h"

#include <sched.h>
#include <stdlib.h>

/* A kernel may be waiting, through memory, for one that is waiting to be started. So after this
 * long they run together, uncounted. That halves each time, for programs that make a habit of it.
 */
#define FIRST_PATIENCE_NS (4ULL * NS_PER_SECOND)
enum { LEAST_PATIENCE_NS = 50 * NS_PER_MS };

enum serial_stage { QUEUED, READY, RUNNING, OVER };
enum serial_queue_use { SPARE, OPEN, CLOSING };

struct serial_kernel {
  struct serial_kernel *next;
  struct serial_queue *queue;
  uint32_t owners; /* the tracker and its queue */
  enum serial_stage stage;
  uint64_t since; /* when it reached that stage */
  bool counted;
  bool disturbed;
  bool overdue;
  size_t reading_count;
  struct kernel_reading readings[];
};

/* The program's threads only add to these lists. The rest is the worker's, so it needs no lock. */
struct serial_queue {
  struct serial_queue *next;
  struct gpu_counters *counters;
  enum serial_queue_use use;
  hsa_signal_t progress; /* counted down when the first kernel becomes ready, and when it ends */
  hsa_signal_t gate;     /* open at 0; the packet that passes counts it down, which shuts it */
  struct serial_kernel *arrivals; /* newest first */
  struct serial_kernel *first;
  struct serial_kernel *last;
};

static struct serial_queue *serial_queues;
static uint64_t patience_ns = FIRST_PATIENCE_NS;

static bool create_signal(hsa_signal_t *signal) {
  return REAL(hsa_amd_signal_create)(1, 0, NULL, HSA_AMD_SIGNAL_AMD_GPU_ONLY, signal) ==
         HSA_STATUS_SUCCESS;
}

static void destroy_signal(hsa_signal_t *signal) {
  if (signal->handle)
    REAL(hsa_signal_destroy)(*signal);
  signal->handle = 0;
}

static struct serial_queue *take_spare(struct gpu_counters *counters) {
  for (struct serial_queue *each = LOAD_ACQUIRE(serial_queues); each; each = each->next)
    if (each->counters == counters &&
        COMPARE_EXCHANGE(each->use, &(enum serial_queue_use){SPARE}, OPEN))
      return each;
  struct serial_queue *queue = calloc(1, sizeof *queue);
  if (queue) {
    *queue = (struct serial_queue){.counters = counters, .use = OPEN};
    PUSH_ATOMICALLY(serial_queues, queue, next);
  }
  return queue;
}

struct serial_queue *serial_queue_open(const struct agent *agent) {
  struct gpu_counters *counters = gpu_counters_of(agent);
  if (!counters)
    return NULL;
  struct serial_queue *queue = worker_wake() ? take_spare(counters) : NULL;
  if (queue && create_signal(&queue->progress) && create_signal(&queue->gate))
    return queue;
  if (queue)
    serial_queue_close(queue);
  recorder_note(GTAP_NOTE_COUNTER_UNAVAILABLE,
                "there was no thread or signal left, so a queue's kernels were not counted");
  return NULL;
}

void serial_queue_close(struct serial_queue *queue) {
  STORE_RELEASE(queue->use, CLOSING);
  worker_wake();
}

struct serial_kernel *serial_kernel_create(struct serial_queue *queue, bool counted) {
  size_t readings = counted ? queue->counters->plan.count : 0;
  struct serial_kernel *kernel = malloc(sizeof *kernel + readings * sizeof *kernel->readings);
  if (kernel)
    *kernel = (struct serial_kernel){.queue = queue, .owners = 2, .counted = counted};
  return kernel;
}

size_t serial_kernel_packet_count(const struct serial_kernel *kernel) {
  return 4 + (kernel->counted ? probe_packets(kernel->queue->counters->probe)->finish_count : 0);
}

static union packet barrier(hsa_signal_t after, hsa_signal_t done) {
  return (union packet){.barrier = {.header = HSA_PACKET_TYPE_BARRIER_AND | AFTER_EARLIER_PACKETS,
                                    .dep_signal = {after},
                                    .completion_signal = done}};
}

size_t serial_kernel_submit(struct serial_kernel *kernel,
                            union packet packets[MOST_PACKETS_PER_KERNEL]) {
  const union packet dispatch = packets[0];
  bool is_plain = packet_type(&dispatch) == HSA_PACKET_TYPE_KERNEL_DISPATCH;
  size_t count = serial_kernel_packet_count(kernel);
  struct serial_queue *queue = kernel->queue;
  const struct probe_packets *counting = probe_packets(queue->counters->probe);
  *packets++ = barrier(is_plain ? (hsa_signal_t){0} : dispatch.cluster.dep_signal, queue->progress);
  *packets++ = barrier(queue->gate, queue->gate);
  if (kernel->counted)
    *packets++ = counting->start;
  *packets = dispatch;
  packets->dispatch.header |= AFTER_EARLIER_PACKETS;
  for (size_t at = 0; kernel->counted && at < counting->finish_count; at++)
    *++packets = counting->finish[at];
  if (!kernel->counted)
    *++packets = barrier((hsa_signal_t){0}, (hsa_signal_t){0});
  packets->barrier.completion_signal = queue->progress;
  PUSH_ATOMICALLY(queue->arrivals, kernel, next);
  worker_wake();
  return count;
}

bool serial_kernel_is_over(const struct serial_kernel *kernel) {
  return LOAD_ACQUIRE(kernel->stage) == OVER;
}

void serial_kernel_write_completed(const struct serial_kernel *kernel,
                                   const struct command_record *record,
                                   const struct device_times *times, uint64_t seen) {
  command_write_counted(record, times, seen, kernel->readings, kernel->reading_count);
}

void serial_kernel_release(struct serial_kernel *kernel) {
  if (__atomic_sub_fetch(&kernel->owners, 1, __ATOMIC_ACQ_REL) == 0)
    free(kernel);
}

void serial_kernel_discard(struct serial_kernel *kernel) {
  free(kernel);
}

static void take_arrivals(struct serial_queue *queue) {
  struct serial_kernel *newest = EXCHANGE(queue->arrivals, NULL);
  struct serial_kernel *oldest = NULL;
  for (struct serial_kernel *kernel = newest, *earlier = NULL; kernel; kernel = earlier) {
    earlier = kernel->next;
    kernel->next = oldest;
    oldest = kernel;
  }
  if (!newest)
    return;
  *(queue->first ? &queue->last->next : &queue->first) = oldest;
  queue->last = newest;
}

static void end_first(struct serial_queue *queue) {
  struct serial_kernel *kernel = queue->first;
  queue->first = kernel->next;
  STORE_RELEASE(kernel->stage, OVER);
  serial_kernel_release(kernel);
}

static void make_spare(struct serial_queue *queue) {
  take_arrivals(queue);
  while (queue->first)
    end_first(queue);
  destroy_signal(&queue->progress);
  destroy_signal(&queue->gate);
  STORE_RELEASE(queue->use, SPARE);
}

/* The kernel at the head of a queue of this GPU, if it is at that stage. */
static struct serial_kernel *head_at(const struct serial_queue *queue,
                                     const struct gpu_counters *counters, enum serial_stage stage) {
  struct serial_kernel *kernel = queue->counters == counters ? queue->first : NULL;
  return kernel && kernel->stage == stage ? kernel : NULL;
}

static void lose_patience(void) {
  if (patience_ns == FIRST_PATIENCE_NS)
    recorder_note(GTAP_NOTE_COUNTER_UNAVAILABLE,
                  "a kernel ran for seconds while one on another queue waited for its turn, so in "
                  "case they needed each other they ran together, and were not counted");
  patience_ns = MAX(patience_ns / 2, LEAST_PATIENCE_NS);
}

/* Returns false if `next` must wait. Else marks the readings that starting it spoils. */
static bool make_way(const struct gpu_counters *counters, struct serial_kernel *next,
                     uint64_t now) {
  bool clashes = false;
  bool any_overdue = false;
  uint64_t stuck_since = next->since;
  for (struct serial_queue *each = LOAD_ACQUIRE(serial_queues); each; each = each->next) {
    const struct serial_kernel *running = head_at(each, counters, RUNNING);
    if (running) {
      clashes |= running->counted || next->counted;
      any_overdue |= running->overdue;
      stuck_since = MAX(stuck_since, running->since);
    }
  }
  if (!clashes)
    return true;
  if (!any_overdue && now - stuck_since < patience_ns)
    return false;
  if (!any_overdue)
    lose_patience();
  next->disturbed = true;
  for (struct serial_queue *each = LOAD_ACQUIRE(serial_queues); each; each = each->next) {
    struct serial_kernel *running = head_at(each, counters, RUNNING);
    if (running) {
      running->disturbed = true;
      running->overdue |= !any_overdue;
    }
  }
  return true;
}

/* Starts the kernel that has waited longest, if it can. */
static bool admit_next(const struct gpu_counters *counters, uint64_t now) {
  struct serial_kernel *next = NULL;
  for (struct serial_queue *each = LOAD_ACQUIRE(serial_queues); each; each = each->next) {
    struct serial_kernel *ready = head_at(each, counters, READY);
    if (ready && (!next || ready->since < next->since))
      next = ready;
  }
  if (!next || !make_way(counters, next, now))
    return false;
  if (next->counted && !next->disturbed)
    probe_clear(counters->probe);
  STORE_RELAXED(next->stage, RUNNING);
  next->since = now;
  REAL(hsa_signal_store_screlease)(next->queue->gate, 0);
  return true;
}

static void take_progress(struct serial_queue *queue, uint64_t now) {
  for (struct serial_kernel *kernel;
       (kernel = queue->first) && REAL(hsa_signal_load_scacquire)(queue->progress) < 1;) {
    REAL(hsa_signal_add_relaxed)(queue->progress, 1);
    worker_wake(); /* which keeps its naps short */
    if (kernel->stage == QUEUED) {
      STORE_RELAXED(kernel->stage, READY);
      kernel->since = now;
      continue;
    }
    if (kernel->counted && !kernel->disturbed)
      kernel->reading_count = gpu_counters_read(queue->counters, kernel->readings);
    end_first(queue);
  }
}

bool serializer_advance(void) {
  uint64_t now = os_steady_ns();
  for (struct serial_queue *each = LOAD_ACQUIRE(serial_queues); each; each = each->next) {
    if (LOAD_ACQUIRE(each->use) == CLOSING)
      make_spare(each);
    take_arrivals(each);
    take_progress(each, now);
  }
  bool any_left = false;
  for (struct serial_queue *each = LOAD_ACQUIRE(serial_queues); each; each = each->next) {
    while (head_at(each, each->counters, READY) && admit_next(each->counters, now))
      continue;
    any_left |= each->first != NULL;
  }
  return any_left;
}

void serializer_await_closing(void) {
  for (struct serial_queue *each = LOAD_ACQUIRE(serial_queues); each; each = each->next)
    while (LOAD_ACQUIRE(each->use) == CLOSING && worker_wake())
      sched_yield();
}

/* The signals and buffers of queues that are still open are left to the departing runtime. */
void serializer_stop(void) {
  bool all_idle = true;
  for (struct serial_queue *queue; (queue = serial_queues); free(queue)) {
    serial_queues = queue->next;
    take_arrivals(queue);
    all_idle &= !queue->first;
    while (queue->first)
      end_first(queue);
  }
  gpu_counters_stop(all_idle);
}
