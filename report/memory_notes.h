/* The report's lines about memory. */
#pragma once

#include "report/summary.h"

void note_memory(const struct summary *summary, struct strings *notes);
