/* Nothing cuts in on a thread here. But the program must get its last error back, as it does errno.
 */
#include "base/os/interruptions.h"

#include "base/os/windows/win32.h"

struct interruption_state os_hold_interruptions(bool and_signals) {
  (void)and_signals;
  return (struct interruption_state){.mask = GetLastError()};
}

void os_restore_interruptions(struct interruption_state state) {
  SetLastError((DWORD)state.mask);
}

bool os_is_main_thread(void) {
  return false;
}

bool os_is_on_own_stack(void) {
  return true;
}
