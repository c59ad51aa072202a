/* Registering the collectors system-wide. `directory` is the system's root: absolute, resolved, and
 * empty for this machine. A function that returns false has said why. */
#pragma once

#include <stdbool.h>

bool system_install(const char *directory);
bool system_uninstall(const char *directory);
/* Prints what is in place, what that covers, and what gets recorded. Returns whether it is whole.
 */
bool system_print_status(const char *directory);
