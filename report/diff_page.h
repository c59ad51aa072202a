/* What the parts of a comparison's page share, in text or in Markdown. */
#pragma once

#include "analysis/diff/noise.h"
#include "report/table.h"

struct diff_page {
  const struct terminal *terminal;
  bool as_markdown;
};

/* After an empty line. */
void diff_page_paragraph(const struct diff_page *page, const char *text);
/* Frees the table. In Markdown a long one is folded under `title`, unless that is NULL. */
void diff_page_table(const struct diff_page *page, struct table *table, const char *title);

/* These read "none" for NaN. */
typedef struct figure real_speller(double value);
real_speller spell_time, spell_count, spell_bytes, spell_rate;

/* "1.00 ms → 2.00 ms". A new string. */
char *describe_both(const struct diff_page *page, double before, double after, real_speller *spell);
/* Adds a cell with that; with `once`, one figure if they read the same. */
void table_add_both(const struct diff_page *page, struct table *table, double before, double after,
                    real_speller *spell, bool once);
/* Adds a cell such as "+12.0%", which begins with ~ if that is within the noise. */
void table_add_change(struct table *table, const struct change *change);
