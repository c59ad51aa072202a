#pragma once

#include "analysis/findings/detector.h"

/* Removes the allocations that the lines of those operations make for them, with their frees. */
void remove_allocations_beside(const struct subject *subject, const struct culprits *culprits);
