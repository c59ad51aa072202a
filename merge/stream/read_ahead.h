/* Decodes a plan's chunks on every core, and hands them over in the plan's order. */
#pragma once

#include "merge/stream/chunk_events.h"

/* Both arguments must outlive it. */
struct read_ahead *read_ahead_start(const struct plan *plan, const struct decode_request *request);
/* Each chunk in turn. The caller takes its list and its unpaired commands over. */
struct decoded_chunk read_ahead_next(struct read_ahead *ahead);
/* May come before the last chunk. */
void read_ahead_end(struct read_ahead *ahead);
