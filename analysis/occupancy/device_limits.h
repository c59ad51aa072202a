/* What one compute unit or multiprocessor holds, from the installed devices.csv. */
#pragma once

#include "analysis/occupancy/device_table.h"

/* Returns NULL and sets `*problem` if there are none. Both last as long as the process. */
const struct device_limits *device_limits_of(const char *architecture, const char **problem);

/* The name to ask for, which is the architecture unless chips of different limits share it. */
const char *device_limits_name(const char *architecture, uint64_t compute_units);
