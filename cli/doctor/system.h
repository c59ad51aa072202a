/* The checks that each operating system makes in its own way. */
#pragma once

#include "cli/doctor/checks.h"

/* Its version, and what else about it bears on profiling. */
void check_system(struct examination *examination);
