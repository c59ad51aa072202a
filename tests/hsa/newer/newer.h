/* A mock of newer HSA runtimes, on top of ROCm 5.2's. That loads it through HSA_TOOLS_LIB, and it
 * loads the tools in STUB_TOOLS. They get the tables of the release that STUB_RELEASE names:
 *   7    ROCm 7.2, the default
 *   10   ROCm 10, as far as its headers tell
 *   99   an invented one, with a further way to create a queue
 * This header has what programs and tools need, and 5.2's headers lack. */
#pragma once

#include "base/macros.h"
#include "recorder/libraries.h"

#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>

struct table {
  uint32_t major;
  uint32_t bytes;
  uint32_t step;
  uint32_t reserved;
  any_function slots[];
};

struct root {
  uint32_t major;
  uint32_t bytes;
  uint32_t step;
  uint32_t reserved;
  struct table *core, *amd, *finalizer, *image, *tools, *pc_sampling;
};

enum { CORE_hsa_queue_create = 7 };
enum {
  AMD_intercept_create = 37,
  AMD_intercept_register = 38,
  AMD_wait_all = 71,
  AMD_counted_acquire = 76,
  AMD_counted_release = 77,
  AMD_batch_copy = 78,
  AMD_described_create = 86,
  AMD_unheard_of_create = 91,
};

enum { FORMAT_CLUSTERED = 3, FORMAT_UNHEARD_OF = 77, FORMAT_MARKER = 0xfe };

struct clustered_dispatch {
  uint16_t header;
  uint8_t format;
  uint8_t setup;
  uint16_t group[3];
  uint16_t reserved;
  uint32_t clusters_x;
  uint16_t clusters_y;
  uint16_t clusters_z;
  uint8_t groups_per_cluster[3];
  uint8_t hints;
  uint32_t private_bytes;
  uint32_t group_bytes;
  uint64_t kernel;
  void *arguments;
  hsa_signal_t after;
  hsa_signal_t done;
};

struct marker {
  uint16_t header;
  uint8_t format;
  void (*callback)(const struct marker *marker, hsa_queue_t *hardware, uint64_t index);
  uint64_t data[6];
};

union any_packet {
  uint16_t header;
  hsa_kernel_dispatch_packet_t dispatch;
  hsa_barrier_and_packet_t barrier;
  struct clustered_dispatch clustered;
  struct marker marker;
};
_Static_assert(sizeof(union any_packet) == 64, "a packet's size");

typedef void queue_callback(hsa_status_t status, hsa_queue_t *queue, void *data);
enum { ENGINE_COMPUTE, ENGINE_SDMA, ENGINE_AIE };

struct descriptor {
  uint16_t version;
  uint16_t flags;
  uint8_t engine;
  uint8_t reserved_header[3];
  uint32_t bytes;
  uint32_t priority;
  queue_callback *callback;
  void *data;
  hsa_queue_t *queue;
  union {
    struct {
      const uint32_t *mask;
      uint32_t type;
      uint32_t private_bytes;
      uint32_t mask_bits;
      uint32_t reserved[3];
    } compute;
    struct {
      uint32_t engine;
      uint32_t reserved[7];
    } sdma;
  };
  uint32_t traffic_class;
  uint8_t reserved[20];
};
_Static_assert(sizeof(struct descriptor) == 96, "a descriptor's size");

enum { COPY_LINEAR, COPY_BROADCAST };

/* With entries, a linear copy has all four lists, and a broadcast those of its targets. */
struct copy {
  uint16_t version;
  uint16_t type;
  uint16_t entries;
  uint16_t traffic_class;
  hsa_signal_t done;
  union {
    void *source;
    void **sources;
  };
  hsa_agent_t source_agent;
  union {
    hsa_agent_t target_agent;
    hsa_agent_t *target_agents;
  };
  union {
    void *target;
    void **targets;
  };
  union {
    size_t size;
    size_t *sizes;
  };
  uint64_t unused[9]; /* for swaps, and for waits and signals by address, which the mock refuses */
};
_Static_assert(sizeof(struct copy) == 128, "a copy's size");

typedef void packet_writer(const void *packets, uint64_t count);
typedef void packet_handler(const void *packets, uint64_t count, uint64_t index, void *data,
                            packet_writer *writer);

/* These are reached through the table alone. */
__typeof__(hsa_queue_create) intercept_create;
hsa_status_t intercept_register(hsa_queue_t *handle, packet_handler *handler, void *data);
uint32_t wait_all(uint32_t count, hsa_signal_t *signals, hsa_signal_condition_t *conditions,
                  hsa_signal_value_t *values, uint64_t timeout, hsa_wait_state_t hint,
                  hsa_signal_value_t *seen);
hsa_status_t counted_acquire(hsa_agent_t agent, hsa_queue_type_t type,
                             hsa_amd_queue_priority_t priority, queue_callback *callback,
                             void *data, uint64_t flags, hsa_queue_t **handle);
hsa_status_t counted_release(hsa_queue_t *handle);
hsa_status_t batch_copy(const struct copy *copies, uint32_t count, uint32_t after_count,
                        const hsa_signal_t *after);
hsa_status_t described_create(hsa_agent_t agent, struct descriptor *descriptors, uint32_t count);
hsa_status_t unheard_of_create(hsa_agent_t agent, uint32_t size, hsa_queue_t **handle);

/* What the AMD table holds at this moment. */
EXPORTED any_function newer_slot(unsigned slot);
#define NEWER(name) ((__typeof__(name) *)newer_slot(AMD_##name))

/* The runtime's own hsa_queue_create, whatever the table holds. */
EXPORTED __typeof__(hsa_queue_create) newer_plain_create;
/* That of the hardware queue underneath, which no HSA function tells. */
EXPORTED hsa_amd_queue_priority_t newer_priority(const hsa_queue_t *handle);
