/* A process can live too briefly to be sampled. Its file still says what it links, and behind a
 * wrapper such as `env` or `time` that file is a later word of the command. */
#pragma once

#include "cli/launch/investigate.h"

/* Adds a sighting for each such program that links a runtime or is privileged. Returns true if it
 * has found instead that one could not start, and said so. */
bool inspect_command(const struct investigation *investigation, const struct finished_run *run);
