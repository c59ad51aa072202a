/* The command and all that it starts, which a job object keeps together. */
#pragma once

#include "base/os/windows/win32.h"
#include "cli/launch/supervise.h"

struct job_member {
  uint32_t pid;
  HANDLE process;
  DWORD most_libraries; /* that it has been seen with */
};

struct descendants {
  HANDLE job;
  HANDLE news; /* a completion port */
  ARRAY(struct job_member) members;
  struct watch *watch;
  struct supervision *result;
};

/* `command` has not begun to run. Until descendants_finish, they all die with the launcher. */
void descendants_begin(struct descendants *descendants, HANDLE command);
/* Notes those that start and end, for at most so long. Returns early if there was one. */
void descendants_follow(struct descendants *descendants, DWORD ms);
/* Looks for runtimes in them. */
void descendants_sample(struct descendants *descendants);
/* Lists those that still run, and lets them go on. */
void descendants_finish(struct descendants *descendants);

struct process_ending ending_of(HANDLE process);
