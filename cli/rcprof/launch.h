/* Turns a request into `gputap run`. */
#pragma once

#include "cli/rcprof/request.h"

/* Records into `directory`, with that list of counters. Returns run's exit status, or minus the
 * signal that ended it. */
int rcprof_launch(const struct request *request, const char *counters, const char *directory);
