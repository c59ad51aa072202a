/* The doctor's checks of NVIDIA's kernel driver. */
#pragma once

#include "cli/doctor/checks.h"

/* Returns whether the machine has a device. */
bool check_nvidia_driver(struct examination *examination);
void check_nvidia_counters(struct examination *examination);
/* The remedy for a driver that does not start. */
extern const char what_cuda_needs[];
