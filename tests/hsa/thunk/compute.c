/* The packet processor of a compute queue. */
#include "tests/hsa/thunk/counters.h"
#include "tests/hsa/thunk/thunk.h"

#include <hsa/amd_hsa_signal.h>
#include <hsa/hsa.h>
#include <stdio.h>

union packet {
  hsa_kernel_dispatch_packet_t dispatch;
  hsa_barrier_and_packet_t barrier;
  struct counter_packet counters;
};

struct stamps {
  uint64_t start;
  uint64_t end;
};

/* Stands for kernels that wait for each other through memory. Real packets leave the field zero. */
static void meet(const struct ring *ring, const hsa_kernel_dispatch_packet_t *packet) {
  uint32_t *absent = at_address(packet->reserved2);
  __atomic_fetch_sub(absent, 1, __ATOMIC_ACQ_REL);
  while (LOAD_ACQUIRE(*absent) && !LOAD_ACQUIRE(ring->stopping))
    usleep(10 * IDLE_US);
}

static struct stamps run_kernel(const struct ring *ring,
                                const hsa_kernel_dispatch_packet_t *packet) {
  static unsigned kernels_run;
  uint64_t ns = setting("STUB_KERNEL_US", "100", 10) * 1000ULL + packet->grid_size_x * 10ULL;
  uint64_t true_start = now_ns(CLOCK_REALTIME);
  struct stamps stamps = {.start = gpu_ticks()};
  stamps.end = stamps.start + ns / NS_PER_TICK;
  FILE *truth = variable_or("STUB_TRUTH", NULL) ? fopen(variable_or("STUB_TRUTH", ""), "ae") : NULL;
  if (truth) {
    fprintf(truth, "%lu %lu\n", true_start, ns);
    fclose(truth);
  }
  counters_see_kernel(ring->node, packet->grid_size_x);
  if (packet->reserved0)
    meet(ring, packet);
  while (gpu_ticks() < stamps.end)
    if (ns > IDLE_US * 1000ULL)
      usleep(IDLE_US);
  return fault("zero-times") && FETCH_ADD(kernels_run, 1) % 5 == 4 ? (struct stamps){0} : stamps;
}

static struct stamps run_barrier(const struct ring *ring, const hsa_barrier_and_packet_t *packet) {
  uint64_t start = gpu_ticks();
  for (size_t at = 0; at < COUNT_OF(packet->dep_signal); at++) {
    const amd_signal_t *signal = at_address(packet->dep_signal[at].handle);
    while (signal && LOAD_ACQUIRE(signal->value) && !LOAD_ACQUIRE(ring->stopping))
      usleep(IDLE_US);
  }
  return (struct stamps){start, gpu_ticks()};
}

static void complete(const amd_queue_t *queue, amd_signal_t *signal, struct stamps stamps) {
  if (queue->queue_properties & AMD_QUEUE_PROPERTIES_ENABLE_PROFILING) {
    signal->start_ts = stamps.start;
    signal->end_ts = stamps.end;
  }
  /* Read first: once it has fired, the signal may be gone. */
  uint32_t event = signal->event_mailbox_ptr ? signal->event_id : 0;
  __atomic_fetch_sub(&signal->value, 1, __ATOMIC_ACQ_REL);
  if (event)
    interrupt(event);
}

void *run_compute_queue(void *context) {
  struct ring *ring = context;
  amd_queue_t *queue = ring->descriptor;
  while (!LOAD_ACQUIRE(ring->stopping)) {
    uint64_t index = queue->read_dispatch_id;
    union packet *slot = (union packet *)(ring->bytes + index * sizeof *slot % ring->size);
    unsigned type = LOAD_ACQUIRE(ring->doorbell) + 1 > index
                        ? LOAD_ACQUIRE(slot->dispatch.header) & 0xffU
                        : HSA_PACKET_TYPE_INVALID;
    if (type == HSA_PACKET_TYPE_INVALID) {
      usleep(IDLE_US);
      continue;
    }
    union packet packet = *slot;
    struct stamps stamps = {0};
    if (type == HSA_PACKET_TYPE_KERNEL_DISPATCH)
      stamps = run_kernel(ring, &packet.dispatch);
    else if (type == HSA_PACKET_TYPE_BARRIER_AND)
      stamps = run_barrier(ring, &packet.barrier);
    else if (type == HSA_PACKET_TYPE_VENDOR_SPECIFIC && packet.counters.mark == COUNTER_PACKET_MARK)
      counters_run_packet(ring->node, &packet.counters);
    if (LOAD_ACQUIRE(ring->stopping))
      break;
    STORE_RELEASE(slot->dispatch.header, HSA_PACKET_TYPE_INVALID);
    STORE_RELEASE(queue->read_dispatch_id, index + 1);
    if (packet.dispatch.completion_signal.handle)
      complete(queue, at_address(packet.dispatch.completion_signal.handle), stamps);
  }
  return NULL;
}
