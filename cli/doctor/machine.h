/* Checks of the machine and the output directory. */
#pragma once

#include "cli/doctor/checks.h"

void examine_machine(struct examination *examination);
