#pragma once

#include "report/summary.h"

/* The timeline's labels and tracks, as the JSON that page/tracks.js reads. */
void write_timeline_data(FILE *out, const struct summary *summary);
