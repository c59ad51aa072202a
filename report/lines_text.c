#include "analysis/describe.h"
#include "report/lines.h"
#include "report/source_text.h"
#include "report/table.h"
#include "support/short_names.h"
#include "support/units.h"

static const char *describe_state(const struct line_row *row) {
  static const char *const words[GTAP_STATE_COUNT] = {[GTAP_RUNNING] = "running",
                                                      [GTAP_WAITING_FOR_CPU] = "no CPU",
                                                      [GTAP_SLEEPING] = "asleep",
                                                      [GTAP_IN_IO] = "I/O",
                                                      [GTAP_WAITING_FOR_GIL] = "no GIL"};
  enum gtap_thread_state state = main_state(row->state_ns);
  if (!total_of_states(row->state_ns))
    return NULL;
  return state == MIXED_STATES ? "mixed" : words[state];
}

/* Empty cells keep the eye on the figures that are there. */
static void add_time(struct table *table, uint64_t ns) {
  table_add(table, ns && ns != GTAP_UNKNOWN ? as_time(ns).text : NULL);
}

static void add_count(struct table *table, uint64_t count) {
  table_add(table, count ? as_count(count).text : NULL);
}

char *describe_source(const struct profile *profile, const struct own_line *line, bool with_text) {
  char *text = with_text ? source_text_of(profile, line) : NULL;
  if (text || !line || !line->key.file || !line->frame.function)
    return text;
  OWNED char *function = line->frame.library ? short_kernel_name(line->frame.function) : NULL;
  return format_text("in %s", function ? function : line->frame.function);
}

static void add_line(struct table *table, const struct summary *summary, const struct line_row *row,
                     bool with_text) {
  OWNED char *place = row->key.line ? describe_line(row->key.line) : NULL;
  OWNED char *source = describe_source(summary->profile, row->key.line, with_text);
  OWNED char *process = describe_group(&(struct row_key){.process = row->key.process});
  table_add(table, or_unknown(place));
  table_add(table, process);
  table_add(table, source);
  add_time(table, line_host_ns(&summary->analysis.lines, row));
  table_add(table, describe_state(row));
  add_time(table, row->device_ns);
  add_count(table, row->launches);
  add_count(table, row->waits);
  add_time(table, row->wait_ns);
}

/* Python's objects often wait for a moment as the interpreter ends, at no line. */
static bool is_worth_showing(const struct line_row *row) {
  bool has_waits = row->key.line ? row->waits : row->wait_ns >= NS_PER_MS;
  return describe_state(row) || row->device_ns || row->launches || has_waits;
}

void write_lines(const struct terminal *terminal, const struct summary *summary, size_t most) {
  const struct lines *lines = &summary->analysis.lines;
  bool has_host_time = lines->samples.with_stack;
  bool has_source = false;
  FOR_EACH (entry, lines->rows.entries) {
    const struct own_line *line = ((const struct line_row *)*entry)->key.line;
    has_source |= line && line->key.file;
  }
  const struct column columns[] = {{"Line", COLUMN_NAME, 0},
                                   {lines->by_process ? "Process" : NULL, COLUMN_NAME, 0},
                                   {has_source ? "Source" : NULL, COLUMN_TEXT, 1},
                                   {has_host_time ? "Host" : NULL, COLUMN_NUMBER, 0},
                                   {has_host_time ? "Mostly" : NULL, COLUMN_WHOLE, 3},
                                   {"Device", COLUMN_NUMBER, 0},
                                   {"Launches", COLUMN_NUMBER, 2},
                                   {lines->has_waits ? "Waits" : NULL, COLUMN_NUMBER, 4},
                                   {lines->has_waits ? "Waiting" : NULL, COLUMN_NUMBER, 2}};
  struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
  size_t shown = 0;
  size_t left_out = 0;
  for (size_t at = 0; at < lines->rows.entries.count; at++) {
    const struct line_row *row = lines->rows.entries.items[at];
    if (!is_worth_showing(row))
      continue;
    if (shown++ < most)
      add_line(&table, summary, row, at < LINES_WITH_TEXT);
    else
      left_out++;
  }
  table_finish(&table, terminal);
  table_write_rest(terminal, left_out);
}
