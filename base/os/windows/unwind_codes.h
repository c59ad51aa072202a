/* The tables by which Windows unwinds x86-64 code. */
#pragma once

#include "base/os/stacks.h"

/* For the body of a function, whose UNWIND_INFO is at `offset` in a loaded image. */
struct unwind_rule rule_from_unwind_codes(const uint8_t *image, size_t size, uint32_t offset);
