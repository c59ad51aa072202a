/* The table of the user's lines, as text and as JSON. */
#pragma once

#include "report/json.h"
#include "report/summary.h"

void write_lines(const struct terminal *terminal, const struct summary *summary, size_t most);
/* The line's text, or else its function; or NULL. A new string. */
char *describe_source(const struct profile *profile, const struct own_line *line, bool with_text);
/* Adds sentences on what the table lacks, and what would bring it. */
void note_lines(const struct summary *summary, struct strings *notes);

/* The members `lines` and `samples`. */
void json_lines(struct json *json, const struct summary *summary);
/* The members that name a line, which may be NULL. */
void json_line_place(struct json *json, const struct own_line *line);
