#include "base/os/windows/win32.h"

#include <sys/resource.h>

#undef raise
int raise_or_terminate(int signal_number) {
  if (signal_number == SIGKILL)
    TerminateProcess(GetCurrentProcess(), 128 + SIGKILL);
  return raise(signal_number);
}

/* As Windows' own handler does. Wine's exits with 0. */
static BOOL WINAPI exit_for_ctrl_c(DWORD event) {
  (void)event;
  ExitProcess(CONTROL_C_EXIT);
}

int pause(void) {
  Sleep(INFINITE);
  return 0;
}

void setrlimit(int resource, const struct rlimit *limit) {
  (void)resource;
  (void)limit;
  SetConsoleCtrlHandler(exit_for_ctrl_c, TRUE);
  SetErrorMode(SEM_NOGPFAULTERRORBOX);
}
