/* hsa_amd_signal_wait_all. */
#include "tests/hsa/newer/mock.h"

static bool holds(hsa_signal_condition_t condition, hsa_signal_value_t value,
                  hsa_signal_value_t wanted) {
  switch (condition) {
  case HSA_SIGNAL_CONDITION_EQ:
    return value == wanted;
  case HSA_SIGNAL_CONDITION_NE:
    return value != wanted;
  case HSA_SIGNAL_CONDITION_LT:
    return value < wanted;
  default:
    return value >= wanted;
  }
}

/* The time limit is a hint, so each signal gets all of it. A null signal is satisfied. */
uint32_t wait_all(uint32_t count, hsa_signal_t *signals, hsa_signal_condition_t *conditions,
                  hsa_signal_value_t *values, uint64_t timeout, hsa_wait_state_t hint,
                  hsa_signal_value_t *seen) {
  for (size_t at = 0; at < count; at++) {
    hsa_signal_value_t value = 0;
    if (signals[at].handle) {
      value =
          OLD(hsa_signal_wait_scacquire)(signals[at], conditions[at], values[at], timeout, hint);
      if (!holds(conditions[at], value, values[at]))
        return UINT32_MAX;
    }
    if (seen)
      seen[at] = value;
  }
  return 0;
}
