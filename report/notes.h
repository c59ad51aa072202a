/* The sentences that go with a report's tables. */
#pragma once

#include "report/summary.h"

/* What the tables leave out, and how to read them because of that. */
struct strings describe_limits(const struct summary *summary);
void write_limits(const struct terminal *terminal, const struct summary *summary);

/* Those, after the settings, builds, memory and counting. */
void write_notes(const struct terminal *terminal, const struct summary *summary);
/* Only those without which the tables of a summary would mislead. */
void write_brief_notes(const struct terminal *terminal, const struct summary *summary);
