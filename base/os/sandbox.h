/* Runs a function that hostile input may crash or hang, where neither harms the caller. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* The longest question or answer, with its final zero. */
enum { SANDBOX_TEXT_SIZE = (64 << 10) + 1 };

/* Set the first two members, and zero the rest. One thread uses it at a time. */
struct os_sandbox {
  /* Writes a string to `answer`. It can rely on nothing but its arguments and constants. */
  void (*function)(const char *question, char answer[SANDBOX_TEXT_SIZE]);
  unsigned most_ms; /* of processor time, for each call */
  int process;      /* started by the first call, and again after a failure */
  int channel;
};

/* Returns false if the function crashed, ran out of time or could not be started. */
bool os_sandbox_call(struct os_sandbox *sandbox, const char *question,
                     char answer[SANDBOX_TEXT_SIZE]);
void os_sandbox_stop(struct os_sandbox *sandbox);
