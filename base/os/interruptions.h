/* Signals and cancellation, which can cut in on a thread. A system without them does nothing here.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct interruption_state {
  int cancel_state;
  uint64_t mask;
};

/* The calling thread cannot be cancelled until it restores the state. With `and_signals`, those
 * wait too, but for the ones that report a fault. */
struct interruption_state os_hold_interruptions(bool and_signals);
void os_restore_interruptions(struct interruption_state state);

/* The thread that gets the signals which are sent to the whole process. */
bool os_is_main_thread(void);
/* False in a signal handler that has a stack of its own. */
bool os_is_on_own_stack(void);
