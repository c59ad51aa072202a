#include "hsa_tools/waits.h"

#define DEFINE_WAIT(name)                                                                          \
  static hsa_signal_value_t hooked_##name(hsa_signal_t signal, hsa_signal_condition_t condition,   \
                                          hsa_signal_value_t value, uint64_t timeout,              \
                                          hsa_wait_state_t hint) {                                 \
    hsa_signal_value_t result = REAL(name)(signal, condition, value, timeout, hint);               \
    flights_collect();                                                                             \
    return result;                                                                                 \
  }

#define DEFINE_GROUP_WAIT(name)                                                                    \
  static hsa_status_t hooked_##name(hsa_signal_group_t group,                                      \
                                    const hsa_signal_condition_t *conditions,                      \
                                    const hsa_signal_value_t *values, hsa_wait_state_t hint,       \
                                    hsa_signal_t *signal, hsa_signal_value_t *value) {             \
    hsa_status_t status = REAL(name)(group, conditions, values, hint, signal, value);              \
    flights_collect();                                                                             \
    return status;                                                                                 \
  }

DEFINE_WAIT(hsa_signal_wait_relaxed)
DEFINE_WAIT(hsa_signal_wait_scacquire)
DEFINE_GROUP_WAIT(hsa_signal_group_wait_any_relaxed)
DEFINE_GROUP_WAIT(hsa_signal_group_wait_any_scacquire)

static uint32_t wait_for_any(uint32_t count, hsa_signal_t *signals,
                             hsa_signal_condition_t *conditions, hsa_signal_value_t *values,
                             uint64_t timeout, hsa_wait_state_t hint, hsa_signal_value_t *value) {
  uint32_t index =
      REAL(hsa_amd_signal_wait_any)(count, signals, conditions, values, timeout, hint, value);
  flights_collect();
  return index;
}

/* A signal whose work has finished may not have been fired yet, and must be before it goes. */
static hsa_status_t destroy_signal(hsa_signal_t signal) {
  flights_collect();
  flights_forget_copy_times(signal);
  return REAL(hsa_signal_destroy)(signal);
}

const struct hook wait_hooks[] = {
    HOOK(hsa_signal_wait_relaxed, hooked_hsa_signal_wait_relaxed),
    HOOK(hsa_signal_wait_scacquire, hooked_hsa_signal_wait_scacquire),
    HOOK(hsa_signal_group_wait_any_relaxed, hooked_hsa_signal_group_wait_any_relaxed),
    HOOK(hsa_signal_group_wait_any_scacquire, hooked_hsa_signal_group_wait_any_scacquire),
    HOOK(hsa_amd_signal_wait_any, wait_for_any),
    HOOK(hsa_signal_destroy, destroy_signal),
    {0},
};
