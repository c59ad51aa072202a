#include "hsa_tools/registers.h"

#include "base/files.h"
#include "recorder/records.h"

#include <stdlib.h>
#include <string.h>

enum {
  RESOURCES_OFFSET = 48,
  PROPERTIES_OFFSET = 56,
  WAVE32_BIT = 1 << 10,
  OLDEST = 8,
  NEWEST = 12
};

struct registers registers_from_descriptor(const uint8_t *descriptor, const char *architecture) {
  /* The last two digits, which are hexadecimal, follow the decimal generation. */
  unsigned long name =
      starts_with(architecture, "gfx") ? strtoul(architecture + strlen("gfx"), NULL, 16) : 0;
  unsigned long generation = (name >> 12) * 10 + (name >> 8 & 0xf);
  if (generation < OLDEST || generation > NEWEST)
    return (struct registers){GTAP_UNKNOWN, GTAP_UNKNOWN};
  uint32_t resources = 0;
  uint16_t properties = 0;
  memcpy(&resources, descriptor + RESOURCES_OFFSET, sizeof resources);
  memcpy(&properties, descriptor + PROPERTIES_OFFSET, sizeof properties);
  bool has_accumulators = name == 0x90a || (generation == 9 && name >= 0x940);
  uint64_t vector_block = has_accumulators || (generation >= 10 && properties & WAVE32_BIT) ? 8 : 4;
  uint64_t scalar_blocks = resources >> 6 & 0xf;
  struct registers registers = {((resources & 0x3f) + 1) * vector_block, GTAP_UNKNOWN};
  /* From gfx10 on, every wave has the same number, and the descriptor does not say. */
  if (generation < 10)
    registers.scalar = (scalar_blocks / 2 + 1) * 16;
  return registers;
}
