/* -T and -P, which make pages from files that were written earlier. Each is false if it fails. */
#pragma once

#include "support/invocation.h"

bool write_summary_pages(const char *trace_path);
bool write_occupancy_page(const struct invocation *invocation);
