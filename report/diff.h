#pragma once

#include "analysis/diff/comparison.h"
#include "report/terminal.h"

void write_diff_text(const struct terminal *terminal, const struct comparison *comparison,
                     bool as_markdown);
void write_diff_json(FILE *out, const struct comparison *comparison);
