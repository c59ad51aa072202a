/* Finds functions, files and lines in the binaries on this machine. Each binary, unit and place is
 * looked into once, so the time does not grow with the number of stacks that share them. */
#pragma once

#include "merge/stacks.h"

/* What stands at one return address. */
struct code_place {
  struct code_place_key {
    const char *binary; /* interned: "BUILD-ID PATH" */
    uint64_t offset;
  } key;
  ARRAY(struct frame) frames; /* innermost first, with one for each inlined call; never empty */
};

/* It lasts as long as the profile. */
const struct code_place *symbols_find(struct profile *profile, const char *binary, uint64_t offset);
void symbols_free(struct profile *profile);
