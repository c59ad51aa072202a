/* Recording variables for cmd and for PowerShell. */
#pragma once

#include "cli/env/formats.h"

void print_batch_file(const struct deployment *deployment);
void print_powershell(const struct deployment *deployment);
