#pragma once

#include "cli/doctor/checks.h"

/* Checks access to each device node that matches. Returns how many there are. */
size_t check_device_nodes(struct examination *examination, const char *pattern);
