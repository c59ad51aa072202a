#pragma once

#include "report/summary.h"

/* One page that needs no other file. It walks the profile again, for the timeline. */
void write_html(FILE *out, const struct summary *summary);
