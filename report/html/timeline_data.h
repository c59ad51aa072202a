#pragma once

#include "report/html/timeline.h"

/* The timeline's labels and tracks, as the JSON that page/tracks.js reads. */
void write_timeline_data(FILE *out, const struct timeline *timeline);
