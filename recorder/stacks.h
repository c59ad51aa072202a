/* `stacks`: where the program was when it gave the device work. Each frame is described once. */
#pragma once

#include "base/macros.h"

#include <stdbool.h>
#include <stdint.h>

extern HIDDEN bool stacks_wanted;

void stacks_start(void);

/* The id of the calling thread's innermost frame, or GTAP_UNKNOWN. */
uint64_t stack_capture(void);
