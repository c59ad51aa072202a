/* The least that an HSA tools library can do to time dispatches: an intercept queue, a pooled
 * signal in each packet, and one query of its times, which are thrown away. It serves one queue,
 * and does not guard against that queue's overflow. */
#include "hsa_tools/tables.h"

#include <pthread.h>

enum { QUEUE_CREATE_SLOT = 7, POOL_SIZE = 1 << 16, AMD_BYTES_5_6 = 456 };

typedef void packet_writer(const void *packets, uint64_t count);
typedef void packet_handler(const void *packets, uint64_t count, uint64_t index, void *data,
                            packet_writer *writer);

EXPORTED bool OnLoad(const struct root_table *root, uint64_t version, uint64_t failed_count,
                     const char *const *failed_names);

struct timed {
  struct timed *next;
  hsa_signal_t signal;
  hsa_signal_t program_signal;
};

static __typeof__(hsa_queue_create) *intercept_create;
static hsa_status_t (*intercept_register)(hsa_queue_t *, packet_handler *, void *);
static hsa_agent_t gpu;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct timed pool[POOL_SIZE];
static size_t made;
static struct timed *spares[2]; /* by whether they wake the host */
static struct timed *oldest;
static struct timed *newest;

static void collect(void) {
  for (struct timed *timed; (timed = oldest) && hsa_signal_load_scacquire(timed->signal) < 1;) {
    hsa_amd_profiling_get_dispatch_time(gpu, timed->signal,
                                        &(hsa_amd_profiling_dispatch_time_t){0});
    hsa_signal_silent_store_relaxed(timed->signal, 1);
    bool wakes = timed->program_signal.handle;
    if (wakes)
      hsa_signal_subtract_screlease(timed->program_signal, 1);
    oldest = timed->next;
    timed->next = spares[wakes];
    spares[wakes] = timed;
  }
}

static bool on_signal(hsa_signal_value_t value, void *context) {
  (void)value;
  (void)context;
  pthread_mutex_lock(&lock);
  collect();
  pthread_mutex_unlock(&lock);
  return false;
}

static void on_packet(const void *packets, uint64_t count, uint64_t index, void *data,
                      packet_writer *writer) {
  (void)index;
  (void)data;
  hsa_kernel_dispatch_packet_t packet = *(const hsa_kernel_dispatch_packet_t *)packets;
  bool wakes = packet.completion_signal.handle;
  pthread_mutex_lock(&lock);
  if (!spares[wakes] && !(oldest && oldest->program_signal.handle))
    collect();
  struct timed *timed = spares[wakes];
  if (timed) {
    spares[wakes] = timed->next;
  } else {
    timed = &pool[made++];
    hsa_amd_signal_create(1, 0, NULL, wakes ? 0 : HSA_AMD_SIGNAL_AMD_GPU_ONLY, &timed->signal);
  }
  timed->next = NULL;
  timed->program_signal = packet.completion_signal;
  *(oldest ? &newest->next : &oldest) = timed;
  newest = timed;
  packet.completion_signal = timed->signal;
  pthread_mutex_unlock(&lock);
  if (wakes)
    hsa_amd_signal_async_handler(packet.completion_signal, HSA_SIGNAL_CONDITION_LT, 1, on_signal,
                                 NULL);
  writer(&packet, count);
}

static hsa_status_t create_queue(hsa_agent_t agent, uint32_t size, hsa_queue_type32_t type,
                                 void (*callback)(hsa_status_t, hsa_queue_t *, void *), void *data,
                                 uint32_t private_bytes, uint32_t group_bytes,
                                 hsa_queue_t **queue) {
  gpu = agent;
  hsa_status_t status =
      intercept_create(agent, size, type, callback, data, private_bytes, group_bytes, queue);
  if (status == HSA_STATUS_SUCCESS)
    status = hsa_amd_profiling_set_profiler_enabled(*queue, true);
  return status == HSA_STATUS_SUCCESS ? intercept_register(*queue, on_packet, NULL) : status;
}

bool OnLoad(const struct root_table *root, uint64_t version, uint64_t failed_count,
            const char *const *failed_names) {
  (void)version;
  (void)failed_count;
  (void)failed_names;
  size_t slot = root->amd->version.bytes >= AMD_BYTES_5_6 ? 37 : 35;
  intercept_create = (__typeof__(intercept_create))root->amd->slots[slot];
  intercept_register = (__typeof__(intercept_register))root->amd->slots[slot + 1];
  root->core->slots[QUEUE_CREATE_SLOT] = (any_function)create_queue;
  return true;
}
