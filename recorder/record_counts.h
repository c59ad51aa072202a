/* Counts the records that are about to be lost, so that writing them need not. */
#pragma once

#include <stdint.h>

struct record_counts {
  uint32_t records;
  uint32_t completions;
};

/* The bytes must be whole records that this process wrote. */
struct record_counts count_records(const uint8_t *from, const uint8_t *to);
