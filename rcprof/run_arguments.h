/* A request, as the arguments of `gputap run`. */
#pragma once

#include "rcprof/request.h"

/* They record into `directory`, with that list of counters. The last is NULL. */
struct strings arguments_for_run(const struct rcprof_request *request, const char *counters,
                                 const char *directory);
