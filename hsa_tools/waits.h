/* Records the signals that a wait was for, where the call's own record does not name them. The
 * generated wrappers call these once the call has ended. */
#pragma once

#include "recorder/arguments.h"
#include "recorder/dependencies.h"

static inline void waited_for_signal(const struct call *call, uint64_t signal) {
  if (UNLIKELY(call->writer && !call->listed))
    wait_write_handles(call, &signal, 1);
}

/* `found` is where the runtime has stored the signal that ended the wait. */
static inline void waited_for_group(const struct call *call, uint32_t status, const void *found) {
  if (!status && !call->listed)
    wait_write_handles(call, found, 1);
}

static inline const uint64_t *signal_list(uintptr_t address) {
  return (const uint64_t *)address; // NOLINT(performance-no-int-to-ptr)
}

/* An `index` outside the list says that the wait was refused, or ran out of time. */
static inline void waited_for_any(const struct call *call, uint32_t index, uintptr_t signals,
                                  uint32_t count) {
  if (signals && index < count)
    wait_write_handles(call, signal_list(signals) + index, 1);
}

static inline void waited_for_all(const struct call *call, uint32_t index, uintptr_t signals,
                                  uint32_t count) {
  if (index < count)
    wait_write_handles(call, signal_list(signals), count);
}
