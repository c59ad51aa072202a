/* Each queue is a thread that polls its doorbell. */
#include "tests/hsa/driver/driver.h"

#include <pthread.h>
#include <signal.h>

enum { MOST_QUEUES = PAGE_BYTES / sizeof(uint64_t), REFUSED_RING_BYTES = 128 * 64 };
enum { NORMAL_PRIORITY = 7, MOST_MASK_WORDS = 32 };
enum { SHORTEST_SLEEP_US = 30, LONGEST_SLEEP_US = 4000 };

/* Before gfx9 a queue's doorbell lies at four times its id. Even ids leave it 64 bits. */
enum { ID_STEP = 2 };

static struct queue {
  struct ring ring;
  pthread_t thread;
  bool in_use;
} queues[MOST_QUEUES];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* A sleep is an eighth of the wait so far, so an idle queue is cheap and a busy one is prompt. */
bool keep_waiting(const struct ring *ring, uint64_t *since) {
  uint64_t now_us = os_steady_ns() / 1000;
  if (!*since)
    *since = now_us;
  usleep((useconds_t)MIN(MAX((now_us - *since) / 8, SHORTEST_SLEEP_US), LONGEST_SLEEP_US));
  return !LOAD_ACQUIRE(ring->stopping);
}

static struct queue *find_queue(uint32_t id) {
  size_t slot = id / ID_STEP;
  return slot < MOST_QUEUES && LOAD_ACQUIRE(queues[slot].in_use) ? &queues[slot] : NULL;
}

/* A device takes none of the program's signals. */
static int start_thread(struct queue *queue, void *(*run)(void *)) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  int error = pthread_create(&queue->thread, NULL, run, &queue->ring);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return error;
}

static int add_queue(struct kfd_ioctl_create_queue_args *request, bool computes) {
  static uint64_t *doorbells;
  static unsigned made;
  uint32_t slot = 0;
  while (slot < MOST_QUEUES && LOAD_ACQUIRE(queues[slot].in_use))
    slot++;
  if (slot == MOST_QUEUES)
    return ENOMEM;
  if (!doorbells)
    doorbells = map_device(DOORBELLS_OFFSET, PAGE_BYTES);
  /* A compute queue is rung with its last packet's index, and a copy engine with a byte count. */
  doorbells[slot] = computes ? UINT64_MAX : 0;
  struct queue *queue = &queues[slot];
  queue->ring = (struct ring){.bytes = as_gpu_sees(request->ring_base_address),
                              .size = request->ring_size,
                              .doorbell = &doorbells[slot],
                              .read = at_address(request->read_pointer_address),
                              .node = node_of(request->gpu_id),
                              .number = made};
  if (start_thread(queue, computes ? run_compute_queue : run_copy_engine) != 0)
    return ENOMEM;
  STORE_RELEASE(queue->in_use, true);
  made++;
  if (computes && request->queue_priority != NORMAL_PRIORITY)
    log_line(queue->ring.number, "priority %u", request->queue_priority);
  request->queue_id = slot * ID_STEP;
  request->doorbell_offset =
      DOORBELLS_OFFSET + (gfx_version() >= GFX9 ? slot * sizeof *doorbells : 0);
  return 0;
}

int create_queue(struct kfd_ioctl_create_queue_args *request) {
  static bool refused;
  bool computes = request->queue_type == KFD_IOC_QUEUE_TYPE_COMPUTE_AQL;
  /* Neither PM4 queues nor the copy engines of old chips are imitated. */
  if (!node_of(request->gpu_id) || request->queue_type == KFD_IOC_QUEUE_TYPE_COMPUTE ||
      (!computes && gfx_version() < GFX9))
    return EINVAL;
  if (fault("refuse-queue") && computes && request->ring_size == REFUSED_RING_BYTES &&
      !EXCHANGE(refused, true))
    return ENOMEM;
  pthread_mutex_lock(&lock);
  int error = add_queue(request, computes);
  pthread_mutex_unlock(&lock);
  return error;
}

int update_queue(const struct kfd_ioctl_update_queue_args *request) {
  struct queue *queue = find_queue(request->queue_id);
  if (!queue || request->queue_priority > KFD_MAX_QUEUE_PRIORITY)
    return EINVAL;
  bool runs = request->queue_percentage & 0xff;
  if (runs)
    log_line(queue->ring.number, "priority %u", request->queue_priority);
  STORE_RELEASE(queue->ring.suspended, !runs);
  return 0;
}

int mask_queue(const struct kfd_ioctl_set_cu_mask_args *request) {
  const struct queue *queue = find_queue(request->queue_id);
  if (!queue || !request->num_cu_mask || request->num_cu_mask % 32)
    return EINVAL;
  const uint32_t *words = at_address(request->cu_mask_ptr);
  size_t top = MIN(request->num_cu_mask / 32, MOST_MASK_WORDS) - 1;
  while (top && !words[top])
    top--;
  char digits[8 * MOST_MASK_WORDS + 1];
  char *end = digits + sprintf(digits, "%x", words[top]);
  while (top--)
    end += sprintf(end, "%08x", words[top]);
  log_line(queue->ring.number, "mask %s", digits);
  return 0;
}

int destroy_queue(const struct kfd_ioctl_destroy_queue_args *request) {
  struct queue *queue = find_queue(request->queue_id);
  if (!queue)
    return EINVAL;
  STORE_RELEASE(queue->ring.stopping, true);
  pthread_join(queue->thread, NULL);
  STORE_RELEASE(queue->in_use, false);
  return 0;
}
