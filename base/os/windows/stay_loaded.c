/* Part of each library that runs in the program. Exit handlers and drivers' threads may still be
 * inside it when the runtime unloads it. */
#include "base/os/windows/win32.h"

__attribute__((constructor)) static void stay_loaded(void) {
  static const wchar_t inside;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                     &inside, &(HMODULE){NULL});
}
