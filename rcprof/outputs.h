/* Writes the files that a request asks for. */
#pragma once

#include "rcprof/request.h"

/* `directories` has the results of each run; none if the program was not started. False if a
 * file could not be written. */
bool write_outputs(const struct rcprof_request *request, const struct strings *directories,
                   struct profile *profile);
