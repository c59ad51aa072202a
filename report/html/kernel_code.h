#pragma once

#include "report/summary.h"

/* The kept source, build options and disassembly of each shown kernel, as JSON. The kernels with
 * the most time come first, and get what room there is. */
void write_kernel_code(FILE *out, const struct summary *summary);
