/* What the stand-ins for aqlprofile and for the GPU agree on. */
#pragma once

#include <hsa/hsa.h>

enum counter_action { COUNTERS_START = 1, COUNTERS_READ, COUNTERS_STOP, COUNTERS_READ_AND_STOP };

/* Those of aqlprofile. */
enum { BLOCK_GRBM = 3, BLOCK_SQ = 6, BLOCK_TA = 10, BLOCK_TCC = 12, BLOCK_TCP = 13 };
enum { SHADER_ENGINES = 4, COUNTER_PACKET_MARK = 0xc0de };

struct counter_event {
  uint32_t block;
  uint32_t instance;
  uint32_t id;
};

/* A vendor-specific packet. */
struct counter_packet {
  uint16_t header;
  uint16_t mark;
  uint32_t action;
  const struct counter_event *events; /* in the command buffer */
  uint64_t event_count;
  uint64_t *output;
  uint64_t unused[3];
  hsa_signal_t completion_signal;
};

static inline unsigned copies_of(uint32_t block) {
  return block == BLOCK_GRBM || block == BLOCK_TCC ? 1 : SHADER_ENGINES;
}

void counters_see_kernel(unsigned node, uint32_t items);
void counters_run_packet(unsigned node, const struct counter_packet *packet);
