#pragma once

#include "base/os/spawn.h"

#include <sys/wait.h>

static inline struct process_ending ending_of(int wait_status) {
  return WIFSIGNALED(wait_status) ? (struct process_ending){.signal = WTERMSIG(wait_status)}
                                  : (struct process_ending){.status = WEXITSTATUS(wait_status)};
}
