/* OpenCL work that went past the layer, through a loader that has no layers or through none. */
#pragma once

#include "cli/launch/evidence.h"

/* Adds a diagnosis if calls may have gone past the layer. `has_layer` says that one loader did load
 * it. */
bool explain_loaders(const struct investigation *investigation, const struct sighting *sighting,
                     const char *who, bool has_layer);
