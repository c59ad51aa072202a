/* The sentences below the text report's tables: what the tables leave out, or how to read them. */
#pragma once

#include "report/summary.h"

void write_notes(const struct terminal *terminal, const struct summary *summary);
