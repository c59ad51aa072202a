/* The calling thread's stack, and where its code comes from. */
#pragma once

#include "base/os/names.h"

#include <stdbool.h>
#include <stdint.h>

/* Return addresses, innermost first. The first call may load a library. Returns their count. */
int os_unwind(void **addresses, int most);

enum { LONGEST_BUILD_ID = 32 };

struct code_location {
  uintptr_t address;
  bool found;     /* in a file, which the rest is about */
  uintptr_t base; /* what its addresses were moved by */
  char path[PATH_MAX];
  char build_id[2 * LONGEST_BUILD_ID + 1];
};

/* Start with {.address = ...}. */
void os_locate_code(struct code_location *location);
