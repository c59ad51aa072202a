/* The checks that each operating system makes in its own way. */
#pragma once

#include "cli/doctor/checks.h"

/* Its version, and whether this is a container. */
void check_system(struct examination *examination);

/* Checks access to each device node that matches. Returns how many there are. */
size_t check_device_nodes(struct examination *examination, const char *pattern);
