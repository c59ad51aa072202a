/* How this process ends. */
#pragma once

#include <stdbool.h>

/* Whether the system ends a process's other threads, wherever they are, before it unloads
 * libraries. A driver can then hang if it is called, and os_is_torn_down says so. */
extern const bool os_tears_down_threads;
bool os_is_torn_down(void);

/* Calls `handler` when the program exits, before any such tearing down. Returns false if the
 * program may exit in a way that leaves it out. */
bool os_at_exit(void (*handler)(void));

/* Runs no code of any library. */
_Noreturn void os_exit_at_once(int status);
