#pragma once

#include "report/table.h"

/* Writes `text` so that it stays text, and then `after` as it is. */
void markdown_write(FILE *out, const char *text, const char *after);

/* As table_finish does. */
void table_finish_as_markdown(struct table *table, FILE *out);
