/* Layouts from headers that are newer than those gputap builds with. */
#pragma once

#include "hsa_tools/runtime.h"

/* The byte after the header of a vendor-specific packet. */
enum vendor_format {
  FORMAT_PM4 = 1,
  FORMAT_BARRIER_VALUE = 2,
  FORMAT_CLUSTER_DISPATCH = 3,
  FORMAT_MARKER = 0xfe,
};

/* From ROCm 6.0. It takes no slot: the runtime calls back in its place. */
struct marker_packet {
  uint16_t header;
  uint8_t format;
  uint8_t reserved[5];
  void (*callback)(const struct marker_packet *packet, hsa_queue_t *hardware, uint64_t index);
  void *data;
  uint64_t unused[5];
};

/* gfx1250's. Only the grid differs from an ordinary dispatch, and it can wait for a signal. */
struct cluster_dispatch_packet {
  uint16_t header;
  uint8_t format;
  uint8_t setup;
  uint16_t group_size[3];
  uint16_t reserved;
  uint32_t clusters_x;
  uint16_t clusters_y;
  uint16_t clusters_z;
  uint8_t groups_per_cluster[3];
  uint8_t hint;
  uint32_t private_segment_size;
  uint32_t group_segment_size;
  uint64_t kernel_object;
  void *kernarg_address;
  hsa_signal_t dep_signal;
  hsa_signal_t completion_signal;
};

/* Every kind of packet has its header and its completion signal in the same places. */
union packet {
  hsa_kernel_dispatch_packet_t dispatch;
  hsa_barrier_and_packet_t barrier;
  struct cluster_dispatch_packet cluster;
  struct marker_packet marker;
};

enum { AFTER_EARLIER_PACKETS = 1 << HSA_PACKET_HEADER_BARRIER };

static inline unsigned packet_type(const union packet *packet) {
  return packet->dispatch.header & 0xffU;
}

enum { QUEUE_INFO_USE_COUNT = 2 };
enum { QUEUE_DESCRIPTOR_VERSION = 1, ENGINE_COMPUTE = 0, QUEUE_PLACEMENT_FLAGS = 3 };

/* For hsa_amd_queue_create, as it reads for a compute queue. */
struct queue_descriptor {
  uint16_t version;
  uint16_t flags;
  uint8_t engine;
  uint8_t reserved_in_header[3];
  uint32_t bytes;
  uint32_t priority;
  void (*callback)(hsa_status_t, hsa_queue_t *, void *);
  void *data;
  hsa_queue_t *queue;
  const uint32_t *mask;
  uint32_t type;
  uint32_t private_bytes;
  uint32_t mask_bits;
  uint32_t reserved[9];
};

enum { COPY_OPERATION_VERSION = 1 };
enum copy_type { COPY_LINEAR, COPY_BROADCAST, COPY_SWAP, COPY_LAST_INDIRECT = 5 };

/* For hsa_amd_memory_async_batch_copy. With entries, the lists are in use; a broadcast has one
 * source and one size even so. */
struct copy_operation {
  uint16_t version;
  uint16_t type;
  uint16_t entries;
  uint16_t traffic_class;
  hsa_signal_t signal;
  union {
    const void *source;
    const void *const *sources;
  };
  hsa_agent_t source_agent;
  union {
    hsa_agent_t target_agent;
    const hsa_agent_t *target_agents;
  };
  union {
    const void *target;
    const void *const *targets;
  };
  union {
    size_t size;
    const size_t *sizes;
  };
  size_t target_size; /* of a single swap */
  uint64_t others[8];
};

_Static_assert(sizeof(union packet) == 64, "");
_Static_assert(sizeof(struct queue_descriptor) == 96, "");
_Static_assert(sizeof(struct copy_operation) == 128, "");
