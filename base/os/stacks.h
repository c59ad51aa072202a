/* The calling thread's stack, and where its code comes from. */
#pragma once

#include "base/os/names.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Return addresses, innermost first. The first call may load a library. Returns their count. */
int os_unwind(void **addresses, int most);

enum { LONGEST_BUILD_ID = 32 };

struct code_location {
  uintptr_t address;
  bool found;     /* in a file, which the rest is about */
  uintptr_t base; /* what its addresses were moved by */
  /* These point into the library, and last while it is loaded. */
  const char *name;
  const uint8_t *build_id;
  size_t build_id_length; /* at most LONGEST_BUILD_ID */
};

/* Start with {.address = ...}. */
void os_locate_code(struct code_location *location);
/* Of a location that was found. It takes several system calls. */
void os_code_path(const struct code_location *location, char path[PATH_MAX]);
