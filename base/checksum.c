#include "base/checksum.h"

#include <string.h>

#define REFLECTED_POLYNOMIAL 0x82f63b78U

static uint32_t table[256];

__attribute__((constructor)) static void fill_table(void) {
  for (uint32_t byte = 0; byte < 256; byte++) {
    uint32_t crc = byte;
    for (int bit = 0; bit < 8; bit++)
      crc = (crc >> 1) ^ (crc & 1 ? REFLECTED_POLYNOMIAL : 0);
    table[byte] = crc;
  }
}

#if defined(__x86_64__)
__attribute__((target("sse4.2"))) static uint32_t crc_of_words(uint32_t crc, const uint8_t *at,
                                                               size_t words) {
  uint64_t wide = crc;
  for (uint64_t word = 0; words--; at += sizeof word) {
    memcpy(&word, at, sizeof word);
    wide = __builtin_ia32_crc32di(wide, word);
  }
  return (uint32_t)wide;
}
#endif

uint32_t crc32c(uint32_t crc, const void *bytes, size_t length) {
  const uint8_t *at = bytes;
  crc = ~crc;
#if defined(__x86_64__)
  if (__builtin_cpu_supports("sse4.2")) {
    crc = crc_of_words(crc, at, length / 8);
    at += length - length % 8;
    length %= 8;
  }
#endif
  while (length--)
    crc = table[(crc ^ *at++) & 0xff] ^ (crc >> 8);
  return ~crc;
}
