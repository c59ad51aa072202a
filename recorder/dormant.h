/* What is registered system-wide is a small library beside each collector, libgputap_*_system.so.
 * It loads the collector only into a program that is to be recorded. */
#pragma once

#include "base/os/names.h"
#include "recorder/libraries.h"

#define DORMANT_SUFFIX "_system" OS_LIBRARY_SUFFIX

/* The collector's function of this name, or NULL if it stays dormant. `caller` is an address in the
 * runtime. */
any_function dormant_wake(const char *function, const void *caller);
