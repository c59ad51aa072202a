/* Before a wait returns, whatever has finished is recorded. */
#pragma once

#include "hsa_tools/flights.h"

extern const struct hook wait_hooks[];
