/* As much of POSIX as lets the test programs of Linux run unchanged. The build includes this in
 * each.
 */
#pragma once

#include <signal.h>
#include <stdio.h>

/* Raising it is TerminateProcess, with the status 137. */
#define SIGKILL 9
#define raise raise_or_terminate
int raise_or_terminate(int signal_number);

/* This C library cannot buffer by lines. */
#define setvbuf(stream, buffer, mode, size) setvbuf(stream, buffer, _IONBF, size)

int pause(void);

static inline int rand_r(unsigned *seed) {
  *seed = *seed * 1103515245 + 12345;
  return (int)(*seed >> 16);
}

/* Microsoft's spellings, in CUPTI's headers. */
#define __pragma(text) _Pragma(#text) // NOLINT
#define align aligned
