/* Tells a signal sent to the launcher alone from one sent to its whole process group or job.
 *
 * The first must be passed on to the command. The second has reached it already, and programs often
 * take a second Ctrl-C as "quit without saving". The kernel does not say which it was, so a small
 * process in the same group is asked whether it got the signal too. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

struct signal_helper {
  pid_t pid; /* -1 if there is none */
  int question;
  int answer;
};

/* The signals in question must be blocked. */
struct signal_helper signal_helper_start(void);
bool signal_helper_also_got(const struct signal_helper *helper, int signal_number);
void signal_helper_stop(struct signal_helper *helper);
