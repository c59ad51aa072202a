#include "hsa_tools/registers.h"

#include "base/files.h"

#include <stdlib.h>
#include <string.h>

enum {
  ACCUMULATORS_OFFSET = 44,
  RESOURCES_OFFSET = 48,
  PROPERTIES_OFFSET = 56,
  PAIRED_BIT = 1 << 29,
  WAVE32_BIT = 1 << 10,
  OLDEST = 8,
  FIRST_RDNA = 10,
  NEWEST = 12,
  FIRST_WITH_BLOCKS_OF_16 = 0x1250
};

static uint32_t word_at(const uint8_t *descriptor, size_t offset) {
  uint32_t word = 0;
  memcpy(&word, descriptor + offset, sizeof word);
  return word;
}

/* They start at a multiple of 4 and the total is one of 8, so a last 4 may be mere padding. */
static uint64_t accumulators_among(uint64_t vector, const uint8_t *descriptor) {
  uint64_t first = ((uint64_t)(word_at(descriptor, ACCUMULATORS_OFFSET) & 0x3f) + 1) * 4;
  return first > vector || vector - first == 4 ? GTAP_UNKNOWN : vector - first;
}

struct registers registers_from_descriptor(const uint8_t *descriptor, const char *architecture) {
  /* The last two digits, which are hexadecimal, follow the decimal generation. */
  unsigned long name =
      starts_with(architecture, "gfx") ? strtoul(architecture + strlen("gfx"), NULL, 16) : 0;
  unsigned long generation = (name >> 12) * 10 + (name >> 8 & 0xf);
  struct registers registers = REGISTERS_UNKNOWN;
  if (generation < OLDEST || generation > NEWEST)
    return registers;
  uint32_t resources = word_at(descriptor, RESOURCES_OFFSET);
  bool is_rdna = generation >= FIRST_RDNA;
  bool has_accumulators = name == 0x90a || (generation == 9 && name >= 0x940);
  registers.wave_size = is_rdna && word_at(descriptor, PROPERTIES_OFFSET) & WAVE32_BIT ? 32 : 64;
  registers.paired_units = is_rdna && resources & PAIRED_BIT;
  uint64_t vector_block = has_accumulators || registers.wave_size == 32 ? 8 : 4;
  if (name >= FIRST_WITH_BLOCKS_OF_16)
    vector_block = 16;
  registers.vector = ((resources & 0x3f) + 1) * vector_block;
  if (has_accumulators)
    registers.accumulators = accumulators_among(registers.vector, descriptor);
  /* On RDNA every wave has the same number, and the descriptor does not say. */
  if (!is_rdna)
    registers.scalar = ((uint64_t)(resources >> 6 & 0xf) / 2 + 1) * 16;
  return registers;
}
