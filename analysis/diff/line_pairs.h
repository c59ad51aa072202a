/* Finds each line of one side among those of the other, though an edit may have moved it. */
#pragma once

#include "analysis/diff/side_lines.h"

/* Sets the lines' partners, and sorts each side by file and number. */
void pair_lines(struct side_lines sides[SIDES]);
