/* A GPU's counters. Like real ones, they count whatever runs on it between start and stop.
 * Each copy of an event gets
 *
 *   waves * (1000 - id) * (1 + instance) * (1 + shader engine)
 *
 * but SQ_WAVES adds up to the waves, and GRBM's events are 100,000 times greater. */
#include "tests/hsa/driver/counters.h"
#include "tests/hsa/driver/driver.h"

enum { SQ_WAVES = 4, WAVE_SIZE = 64, CLOCK_FACTOR = 100000 };

static struct {
  bool counting;
  uint64_t waves;
} gpus[1 + MOST_GPUS];

void counters_see_kernel(unsigned node, uint32_t items) {
  if (LOAD_RELAXED(gpus[node].counting))
    FETCH_ADD(gpus[node].waves, (items + WAVE_SIZE - 1) / WAVE_SIZE);
}

static uint64_t count_of(struct counter_event event, unsigned engine, uint64_t waves) {
  if (event.block == BLOCK_SQ && event.id == SQ_WAVES)
    return (waves + engine) / SHADER_ENGINES;
  if (event.block == BLOCK_TCC && fault("idle-cache"))
    return 0;
  return waves * (1000 - event.id) * (1 + event.instance) * (1 + engine) *
         (event.block == BLOCK_GRBM ? CLOCK_FACTOR : 1);
}

void counters_run_packet(unsigned node, const struct counter_packet *packet) {
  static unsigned reads;
  if (packet->action == COUNTERS_START) {
    STORE_RELAXED(gpus[node].waves, 0);
    STORE_RELAXED(gpus[node].counting, !fault("gated-counters"));
    return;
  }
  if (packet->action != COUNTERS_READ)
    STORE_RELAXED(gpus[node].counting, false);
  if (packet->action == COUNTERS_STOP || (fault("lost-counts") && FETCH_ADD(reads, 1) % 2))
    return;
  uint64_t *output = packet->output;
  for (size_t at = 0; at < packet->event_count; at++)
    for (unsigned engine = 0; engine < copies_of(packet->events[at].block); engine++)
      *output++ = count_of(packet->events[at], engine, LOAD_RELAXED(gpus[node].waves));
}
