#pragma once

/* cmocka.h needs these first. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/macros.h"

#define TEST(name) static void name(__attribute__((unused)) void **state)

/* Seeded, so that a failure repeats. */
static inline uint64_t random_bits(void) {
  static uint64_t state = 0x1234567;
  uint64_t bits = state += 0x9e3779b97f4a7c15U;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31);
}

static inline uint64_t random_below(uint64_t limit) {
  return random_bits() % limit;
}

/* Of any magnitude. */
static inline uint64_t random_number(void) {
  uint64_t shift = random_below(64);
  return random_bits() >> shift;
}
