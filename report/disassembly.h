/* A kernel's machine code, through the vendors' disassemblers. */
#pragma once

#include "merge/code.h"

/* The listing, or a sentence on why there is none, as a new string. NULL if no binary was kept. */
char *kernel_disassembly(struct profile *profile, const char *kernel_name);
