/* This process, and others on the machine. Where a function takes an id, 0 means this one. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

uint32_t os_process_id(void);
uint32_t os_parent_id(void);

/* A new string. */
char *os_executable_path(void);
/* The last part of the name that it was started under. */
const char *os_program_name(void);

uint32_t os_user_id(void);
/* A new string. This can load libraries and ask a server. */
char *os_user_name(void);
/* The same for the home directory of a user, or with NULL of this one. */
char *os_home_directory(const char *user_name);
/* Whether it has rights that whoever started it lacks, as a setuid program does. */
bool os_is_privileged(void);

struct process_status {
  uint32_t parent;
  uint64_t start_time; /* tells it from another that had its id since the machine started */
};

bool os_process_status(uint32_t id, struct process_status *status);

enum presence { PROCESS_GONE, PROCESS_RUNNING, PROCESS_HIDDEN };

/* Of the process that had this id and start time. If some process has the id, and the system does
 * not show which, it is hidden. */
enum presence os_process_presence(uint32_t id, uint64_t start_time);

/* Its command line as new memory, with a zero byte after each word. */
char *os_process_arguments(uint32_t id, size_t *length);
/* The variables that it was started with, in the same form. */
char *os_process_variables(uint32_t id, size_t *length);

/* Registers what to call round each fork; any may be NULL. Returns 0 or an errno value. */
int os_on_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void));
