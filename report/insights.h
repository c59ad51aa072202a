/* The parts of a report that go beyond its tables, as text and as JSON. */
#pragma once

#include "analysis/occupancy/occupancy.h"
#include "report/json.h"
#include "report/summary.h"

/* Where the time went, the steps, and where each process is. `run` is a sentence on the whole run,
 * or NULL. */
void write_timing(const struct terminal *terminal, const struct summary *summary, const char *run);
void write_hangs(const struct terminal *terminal, const struct summary *summary);
void write_sites(const struct terminal *terminal, const struct summary *summary, const char *only,
                 size_t most);
/* Occupancy and counters, for the kernels that have them. */
void write_kernel_analysis(const struct terminal *terminal, const struct index *kernels,
                           const char *group_title, size_t most);

void json_insights(struct json *json, const struct summary *summary);
void json_kernel_analysis(struct json *json, const struct row *row);
