/* Counts the records that are about to be lost, so that writing them need not. */
#pragma once

#include <stdint.h>

struct census {
  uint32_t records;
  uint32_t completions;
};

/* The bytes must be whole records that this process wrote. */
struct census census_of(const uint8_t *from, const uint8_t *to);
