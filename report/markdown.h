#pragma once

#include "report/table.h"

/* Writes `text` so that it stays text, and then `after` as it is. */
void markdown_write(FILE *out, const char *text, const char *after);

/* As table_finish does. With a `title`, which is no user's text, a long table is folded under it
 * and cut to a length that a comment on a pull request can hold. */
void table_finish_as_markdown(struct table *table, FILE *out, const char *title);
