/* The packet processor of a compute queue. It runs one packet at a time. */
#include "tests/hsa/driver/counters.h"
#include "tests/hsa/driver/driver.h"

#include <hsa/amd_hsa_queue.h>
#include <hsa/amd_hsa_signal.h>
#include <hsa/hsa.h>
#include <stddef.h>

#define ARGUMENTS_MARK 0x5354414e44494e21ULL

enum { FORMAT_PM4 = 1, FORMAT_BARRIER_VALUE = 2, SPIN_NS = 30000 };

struct barrier_value_packet {
  uint16_t header;
  uint8_t format;
  hsa_signal_t signal;
  int64_t value;
  int64_t mask;
  uint32_t condition;
};

union packet {
  hsa_kernel_dispatch_packet_t dispatch;
  hsa_barrier_and_packet_t barrier; /* or barrier-OR */
  struct barrier_value_packet vendor;
  struct counter_packet counters;
};

struct stamps {
  uint64_t start;
  uint64_t end;
};

static unsigned type_of(uint16_t header) {
  return header & 0xffU;
}

/* Stands for kernels that wait for each other through memory. Real packets leave the field zero. */
static void meet(const struct ring *ring, const hsa_kernel_dispatch_packet_t *packet) {
  uint32_t *absent = at_address(packet->reserved2);
  __atomic_fetch_sub(absent, 1, __ATOMIC_ACQ_REL);
  for (uint64_t since = 0; LOAD_ACQUIRE(*absent) && keep_waiting(ring, &since);)
    continue;
}

static void execute_if_marked(const hsa_kernel_dispatch_packet_t *packet) {
  const uint64_t *arguments = as_gpu_sees((uintptr_t)packet->kernarg_address);
  if (!arguments || arguments[0] != ARGUMENTS_MARK)
    return;
  uint64_t *cell = as_gpu_sees(arguments[1]);
  *cell = *cell * 31 + arguments[2];
}

static void pass_time(const struct ring *ring, uint64_t end) {
  for (uint64_t now = gpu_ticks(); now < end && !LOAD_ACQUIRE(ring->stopping); now = gpu_ticks()) {
    uint64_t ns = (end - now) * NS_PER_TICK;
    if (ns > SPIN_NS)
      usleep((useconds_t)(MIN(ns - SPIN_NS, 10ULL * NS_PER_MS) / 1000));
  }
}

static struct stamps run_kernel(const struct ring *ring,
                                const hsa_kernel_dispatch_packet_t *packet) {
  static unsigned kernels_run;
  uint64_t ns = setting("STUB_KERNEL_US", "100") * 1000ULL + packet->grid_size_x * 10ULL;
  uint64_t true_start = os_wall_ns();
  struct stamps stamps = {.start = gpu_ticks()};
  stamps.end = stamps.start + ns / NS_PER_TICK;
  log_truth(true_start, ns);
  counters_see_kernel(ring->node, packet->grid_size_x);
  if (packet->reserved0)
    meet(ring, packet);
  pass_time(ring, stamps.end);
  if (!LOAD_ACQUIRE(ring->stopping)) {
    execute_if_marked(packet);
    log_line(ring->number, "dispatch %u", packet->grid_size_x);
  }
  return fault("zero-times") && FETCH_ADD(kernels_run, 1) % 5 == 4 ? (struct stamps){0} : stamps;
}

static int64_t value_of(hsa_signal_t signal) {
  return LOAD_ACQUIRE(((const amd_signal_t *)at_address(signal.handle))->value);
}

/* A signal that has once been seen at zero stays satisfied; `seen` has a bit for each. A null one
 * holds up no barrier-AND, and releases no barrier-OR. */
static bool is_open(const hsa_barrier_and_packet_t *packet, unsigned *seen) {
  bool needs_all = type_of(packet->header) == HSA_PACKET_TYPE_BARRIER_AND;
  for (size_t at = 0; at < COUNT_OF(packet->dep_signal); at++) {
    hsa_signal_t signal = packet->dep_signal[at];
    if (!(*seen >> at & 1) && (signal.handle ? value_of(signal) == 0 : needs_all))
      *seen |= 1U << at;
  }
  return needs_all ? *seen == (1U << COUNT_OF(packet->dep_signal)) - 1 : *seen != 0;
}

static void run_barrier(const struct ring *ring, const hsa_barrier_and_packet_t *packet) {
  unsigned seen = 0;
  for (uint64_t since = 0; !is_open(packet, &seen);)
    if (!keep_waiting(ring, &since))
      return;
  log_line(ring->number, "barrier");
}

static bool holds(const struct barrier_value_packet *packet) {
  int64_t value = value_of(packet->signal) & packet->mask;
  switch (packet->condition) {
  case HSA_SIGNAL_CONDITION_EQ:
    return value == packet->value;
  case HSA_SIGNAL_CONDITION_NE:
    return value != packet->value;
  case HSA_SIGNAL_CONDITION_LT:
    return value < packet->value;
  case HSA_SIGNAL_CONDITION_GTE:
    return value >= packet->value;
  default:
    give_up("unknown condition %u in a barrier-value packet", packet->condition);
  }
}

static void run_barrier_value(const struct ring *ring, const struct barrier_value_packet *packet) {
  for (uint64_t since = 0; packet->signal.handle && !holds(packet);)
    if (!keep_waiting(ring, &since))
      return;
  log_line(ring->number, "barrier-value");
}

/* Before gfx9, PM4 commands fill a slot themselves, whatever type its first byte seems to give. */
static bool is_bare_pm4(const union packet *packet) {
  return packet->dispatch.setup >> 14 == 3 && gfx_version() < GFX9;
}

/* PM4 commands, such as those that flush caches, have no effect. */
static void run_vendor_packet(const struct ring *ring, const union packet *packet) {
  if (packet->vendor.format == FORMAT_BARRIER_VALUE) {
    run_barrier_value(ring, &packet->vendor);
    return;
  }
  if (packet->counters.mark == COUNTER_PACKET_MARK)
    counters_run_packet(ring->node, &packet->counters);
  else if (packet->vendor.format != FORMAT_PM4)
    give_up("unknown vendor packet format %u on queue %u", packet->vendor.format, ring->number);
  log_line(ring->number, "other");
}

static struct stamps run_packet(const struct ring *ring, const union packet *packet) {
  uint64_t start = gpu_ticks();
  if (is_bare_pm4(packet)) {
    log_line(ring->number, "other");
    return (struct stamps){start, start};
  }
  switch (type_of(packet->dispatch.header)) {
  case HSA_PACKET_TYPE_KERNEL_DISPATCH:
    return run_kernel(ring, &packet->dispatch);
  case HSA_PACKET_TYPE_BARRIER_AND:
  case HSA_PACKET_TYPE_BARRIER_OR:
    run_barrier(ring, &packet->barrier);
    break;
  case HSA_PACKET_TYPE_VENDOR_SPECIFIC:
    run_vendor_packet(ring, packet);
    break;
  default:
    give_up("unknown packet type %u on queue %u", type_of(packet->dispatch.header), ring->number);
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
    set_event(event);
}

static bool is_overtaken(const hsa_kernel_dispatch_packet_t *packet) {
  static bool any_was;
  return packet->header == HSA_PACKET_TYPE_KERNEL_DISPATCH && fault("overtaken") &&
         !EXCHANGE(any_was, true);
}

struct doorbell {
  uint64_t last_value;
  uint64_t announced; /* packets */
};

/* Polling misses a ring that a slower thread overwrites with a lower index. So any change
 * announces all that has been reserved. */
static bool is_announced(const struct ring *ring, const amd_queue_t *queue, struct doorbell *bell) {
  uint64_t value = LOAD_ACQUIRE(*ring->doorbell);
  if (value != bell->last_value)
    *bell = (struct doorbell){value, MAX(value + 1, LOAD_ACQUIRE(queue->write_dispatch_id))};
  return *ring->read < bell->announced;
}

/* Null once the queue is being destroyed. */
static union packet *next_slot(const struct ring *ring, const amd_queue_t *queue,
                               struct doorbell *bell) {
  for (uint64_t since = 0;;) {
    if (!LOAD_ACQUIRE(ring->suspended) && is_announced(ring, queue, bell)) {
      /* Before gfx9 the ring's own size counts it twice. */
      union packet *slot = (union packet *)ring->bytes + *ring->read % queue->hsa_queue.size;
      if (type_of(LOAD_ACQUIRE(slot->dispatch.header)) != HSA_PACKET_TYPE_INVALID)
        return slot;
    }
    if (!keep_waiting(ring, &since))
      return NULL;
  }
}

void *run_compute_queue(void *context) {
  const struct ring *ring = context;
  const amd_queue_t *queue =
      (amd_queue_t *)((char *)ring->read - offsetof(amd_queue_t, read_dispatch_id));
  struct doorbell bell = {.last_value = UINT64_MAX};
  for (union packet *slot; (slot = next_slot(ring, queue, &bell));) {
    union packet packet = *slot;
    struct stamps stamps = run_packet(ring, &packet);
    if (LOAD_ACQUIRE(ring->stopping))
      break;
    STORE_RELEASE(slot->dispatch.header, HSA_PACKET_TYPE_INVALID);
    STORE_RELEASE(*ring->read, *ring->read + 1);
    if (packet.dispatch.completion_signal.handle && !is_overtaken(&packet.dispatch))
      complete(queue, at_address(packet.dispatch.completion_signal.handle), stamps);
  }
  return NULL;
}
