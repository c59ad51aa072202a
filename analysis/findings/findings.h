/* A finding is advice about the program: what it does, the evidence, and what to do instead. */
#pragma once

#include "analysis/findings/search.h"

struct findings findings_detect(const struct analysis *analysis);
