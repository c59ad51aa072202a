/* Puts the registration in place, and takes it away. Functions that return false have said why. */
#pragma once

#include "cli/system/registration.h"

/* Lists what was not there before, for uninstalling. */
#define MANIFEST_FILE "/etc/gputap.installed"

bool system_install(const struct system_plan *plan, struct root root);
bool system_uninstall(struct root root);
/* Prints what is in place, what that covers, and what gets recorded. Returns whether it is whole.
 */
bool system_print_status(const struct system_plan *plan, struct root root);
