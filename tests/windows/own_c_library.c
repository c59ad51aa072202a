/* Exits as a program does that has its C library built in: no shared one hears of it. */
#include "tests/cuda/stand_in.h"

__declspec(dllimport) _Noreturn void __stdcall ExitProcess(unsigned status);
void start(void);

void start(void) {
  cuInit(0);
  for (int at = 0; at < 5; at++)
    runtime_launch("alpha", 7);
  cuCtxSynchronize();
  ExitProcess(0);
}
