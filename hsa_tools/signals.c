#include "hsa_tools/signals.h"

#include "hsa_tools/handlers.h"
#include "hsa_tools/queue_indices.h"

#define NO_SIGNAL ((hsa_signal_t){0})

static void catch_up(hsa_signal_t signal) {
  tracker_catch_up(signal);
  handlers_catch_up();
}

#define DEFINE_WAIT(name)                                                                          \
  static hsa_signal_value_t hooked_##name(hsa_signal_t signal, hsa_signal_condition_t condition,   \
                                          hsa_signal_value_t value, uint64_t timeout,              \
                                          hsa_wait_state_t hint) {                                 \
    hsa_signal_value_t result = REAL(name)(signal, condition, value, timeout, hint);               \
    catch_up(signal);                                                                              \
    return result;                                                                                 \
  }

#define DEFINE_GROUP_WAIT(name)                                                                    \
  static hsa_status_t hooked_##name(hsa_signal_group_t group,                                      \
                                    const hsa_signal_condition_t *conditions,                      \
                                    const hsa_signal_value_t *values, hsa_wait_state_t hint,       \
                                    hsa_signal_t *signal, hsa_signal_value_t *value) {             \
    hsa_status_t status = REAL(name)(group, conditions, values, hint, signal, value);              \
    tracker_catch_up(status == HSA_STATUS_SUCCESS ? *signal : NO_SIGNAL);                          \
    return status;                                                                                 \
  }

#define DEFINE_LIST_WAIT(name)                                                                     \
  static uint32_t hooked_##name(uint32_t count, hsa_signal_t *signals,                             \
                                hsa_signal_condition_t *conditions, hsa_signal_value_t *values,    \
                                uint64_t timeout, hsa_wait_state_t hint,                           \
                                hsa_signal_value_t *found) {                                       \
    uint32_t index = REAL_AS(__typeof__(hsa_amd_signal_wait_any),                                  \
                             name)(count, signals, conditions, values, timeout, hint, found);      \
    tracker_catch_up(index < count ? signals[index] : NO_SIGNAL);                                  \
    return index;                                                                                  \
  }

#define DEFINE_LOAD(name)                                                                          \
  static hsa_signal_value_t hooked_##name(hsa_signal_t signal) {                                   \
    hsa_signal_value_t value = REAL(name)(signal);                                                 \
    if (value < 1)                                                                                 \
      catch_up(signal);                                                                            \
    return value;                                                                                  \
  }

/* A store may ring a doorbell. */
#define DEFINE_STORE(name)                                                                         \
  static void hooked_##name(hsa_signal_t signal, hsa_signal_value_t value) {                       \
    struct intercepted_queue *queue = handles_get(&queues_by_handle, signal.handle);               \
    if (!queue)                                                                                    \
      tracker_change_signal(signal);                                                               \
    REAL(name)(signal, value);                                                                     \
    if (queue)                                                                                     \
      queue_feed_backlog(queue);                                                                   \
  }

#define FOR_EACH_FUNCTION(WAIT, GROUP_WAIT, LIST_WAIT, LOAD, STORE)                                \
  WAIT(hsa_signal_wait_relaxed)                                                                    \
  WAIT(hsa_signal_wait_scacquire)                                                                  \
  GROUP_WAIT(hsa_signal_group_wait_any_relaxed)                                                    \
  GROUP_WAIT(hsa_signal_group_wait_any_scacquire)                                                  \
  LIST_WAIT(hsa_amd_signal_wait_any)                                                               \
  LIST_WAIT(hsa_amd_signal_wait_all)                                                               \
  LOAD(hsa_signal_load_relaxed)                                                                    \
  LOAD(hsa_signal_load_scacquire)                                                                  \
  STORE(hsa_signal_store_relaxed)                                                                  \
  STORE(hsa_signal_store_screlease)                                                                \
  STORE(hsa_signal_silent_store_relaxed)                                                           \
  STORE(hsa_signal_silent_store_screlease)

FOR_EACH_FUNCTION(DEFINE_WAIT, DEFINE_GROUP_WAIT, DEFINE_LIST_WAIT, DEFINE_LOAD, DEFINE_STORE)

static hsa_status_t destroy_signal(hsa_signal_t signal) {
  tracker_forget_signal(signal);
  handlers_forget_signal(signal);
  return REAL(hsa_signal_destroy)(signal);
}

const struct hook signal_hooks[] = {HOOK(hsa_signal_destroy, destroy_signal),
                                    FOR_EACH_FUNCTION(HOOKED, HOOKED, HOOKED, HOOKED, HOOKED){0}};
