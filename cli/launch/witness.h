/* Tells a signal sent to the launcher alone from one sent to its whole process group or job.
 *
 * The first must be passed on to the command. The second has reached it already, and programs often
 * take a second Ctrl-C as "quit without saving". The kernel does not say which it was, so a small
 * process in the same group is asked whether it got the signal too. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

struct witness {
  pid_t pid; /* -1 if there is none */
  int question;
  int answer;
};

/* The signals in question must be blocked. */
struct witness witness_start(void);
bool witness_also_got(const struct witness *witness, int signal_number);
void witness_stop(struct witness *witness);
