/* `scenarios NAME [ARGUMENT...]` runs one small program. Each prints what it did, for the
 * tests to compare with what gputap says:
 *   call NAME COUNT                  at the end, for calls made through COUNTED()
 *   command KIND NAME BYTES NS       with - for what it does not know */
#pragma once

#include "base/macros.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void register_scenario(const char *name, void (*run)(char **arguments));

#define SCENARIO(name)                                                                             \
  static void name(char **arguments);                                                              \
  __attribute__((constructor)) static void register_##name(void) {                                 \
    register_scenario(#name, name);                                                                \
  }                                                                                                \
  static void name(__attribute__((unused)) char **arguments)

void count_call(const char *name);
#define COUNTED(function) (count_call(#function), function)

void check(int status, const char *what);
#define OK(call) check(call, #call)

long number(const char *argument);
/* A line of /proc/self/status, such as "VmRSS". */
long status_kib(const char *key);

/* Ends the process by "return", "fail", "_exit", "abort", "segv" or "kill"; or says "ready" and
 * waits for a signal, by "pause". */
void end_by(const char *ending);
