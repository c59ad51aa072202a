/* Writes the files that a request asks for. Each function is false if one could not be written. */
#pragma once

#include "cli/rcprof/request.h"

/* `directories` has the results of each run; none if the program was not started. */
bool write_outputs(const struct request *request, const struct strings *directories,
                   struct profile *profile);

bool write_summary_pages(const char *trace_path);
bool write_occupancy_page(const struct invocation *invocation);

/* Whether a file is there whose beginning lacks a profile's `mark`. If so, it tells the user. */
bool holds_other_data(const char *path, const char *mark);
