/* The program's signals. What has finished is recorded before the program learns of it, and before
 * it changes a signal that still holds a command's times. */
#pragma once

#include "hsa_tools/runtime.h"

extern const struct hook signal_hooks[];
