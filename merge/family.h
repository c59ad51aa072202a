/* Which of a profile's processes started which. */
#pragma once

#include "merge/profile.h"

/* Sets each process's `parent`, `first_child` and `next_sibling`. They form trees. */
void family_link(struct profile *profile);

/* The ids of its process's nearest ancestors, from the parent on. */
struct numbers family_ancestor_ids(const struct source *source);
