/* A device without counters has no collector that would check their names. */
#pragma once

#include "cli/launch/evidence.h"

/* Adds a diagnosis for the names that no vendor's GPU has, unless a collector has checked them. */
void explain_counter_names(const struct investigation *investigation);
