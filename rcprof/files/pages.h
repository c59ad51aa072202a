/* rcprof's HTML pages, each of which is one table. */
#pragma once

#include "rcprof/files/trace_reader.h"
#include "support/text.h"

struct rcprof_page {
  char *name; /* such as CLKernelSummary */
  struct text html;
};

struct rcprof_pages {
  struct rcprof_page *items;
  size_t count;
  size_t capacity;
};

/* Adds those that have rows. Reorders the trace's items. */
void add_summary_pages(struct rcprof_pages *pages, struct read_trace *trace);

/* `text` is an .occupancy file, of which `row` is shown, or KEY=VALUE lines; it is changed. Returns
 * the problem as a new string, or NULL. */
char *add_occupancy_page(struct rcprof_pages *pages, char *text, uint64_t row);

/* `titles` has `|` between them. The page is valid until the next is opened. */
struct rcprof_page *page_open(struct rcprof_pages *pages, const char *prefix, const char *name,
                              const char *titles);
void page_row(struct rcprof_page *page);
PRINTF_LIKE(2) void page_cell(struct rcprof_page *page, const char *format, ...);
void page_close(struct rcprof_page *page);
void pages_free(struct rcprof_pages *pages);
