#pragma once

#include <stdbool.h>

/* Opens the result file for whichever entry point comes first, and notes `part` ("cuda" or "nvtx")
 * in it. Returns whether to record. */
bool bridge_start(const char *part);
