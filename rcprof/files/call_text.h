/* A call as a line of rcprof's API trace. */
#pragma once

#include "merge/stream/event.h"

/* GTAP_UNKNOWN if the call has no such pointer among its arguments. */
uint64_t call_handle(const struct event *call, const char *name);

/* "RESULT = FUNCTION ( ARGUMENT;ARGUMENT". A new string. */
char *call_text(const struct event *call);
