/* The summary for people. */
#include "analysis/describe.h"
#include "base/files.h"
#include "base/kernel_kinds.h"
#include "report/answer.h"
#include "report/collectives.h"
#include "report/insights.h"
#include "report/lines.h"
#include "report/notes.h"
#include "report/statistics.h"
#include "report/table.h"
#include "support/short_names.h"
#include "support/units.h"

enum { BRIEF_ROWS = 4, ASKED_FOR_ROWS = 10, MOST_COLUMNS = 3 + STAT_END };

struct text_page {
  const struct terminal *terminal;
  const struct profile *profile;
  const struct totals *totals;
  const struct totals *whole;
  size_t most_rows;
};

/* A share of the whole time is true only if all of that time was watched. */
static void add_busy_share(struct text *line, const struct summary *summary, uint64_t whole_ns) {
  uint64_t busy = totals_mean_work_ns(summary->whole);
  uint64_t active = summary->whole->active_ns;
  if (busy == GTAP_UNKNOWN || !active)
    return;
  bool has_holes =
      analysis_missing(&summary->analysis, NULL).effects & (MISSING_STRETCHES | MISSING_COMMANDS);
  if (has_holes || summary->analysis.timing.split.between_runs_ns ||
      summary->profile->runs.count > 1 || active > whole_ns)
    text_add(line,
             "; devices were busy %s%% of the %s from the first recorded command to the last%s",
             as_percent(busy, active).text, as_time(active).text,
             summary->profile->runs.count > 1 ? " of each run" : "");
  else
    text_add(line, "; devices were busy %s%% of the time", as_percent(busy, whole_ns).text);
}

static char *describe_run(const struct text_page *page, const struct summary *summary) {
  const struct source *launcher = NULL;
  const struct ending *ending = summary_ending(summary, &launcher);
  bool was_launched = ending && launcher->arguments.count;
  uint64_t whole_ns = was_launched ? ending->wall_ns : (uint64_t)page->whole->latest;
  size_t processes = page->profile->processes.entries.count;
  OWNED char *count = describe_count(processes, "process", "processes");
  struct text line = {0};
  if (!processes)
    text_add(&line, "nothing was recorded");
  else if (was_launched)
    text_add(&line, "%s ran for %s in %s", base_name(launcher->arguments.items[0]),
             as_time(whole_ns).text, count);
  else
    text_add(&line, "%s recorded over %s", count, as_time(whole_ns).text);
  add_busy_share(&line, summary, whole_ns);
  return text_take(&line);
}

static void write_headline(const struct text_page *page, const struct summary *summary) {
  OWNED char *run = describe_run(page, summary);
  bool has_verdict = summary->answer.bound != BOUND_UNKNOWN;
  terminal_write(page->terminal, STYLE_BOLD, "gputap: ");
  terminal_paragraph(page->terminal, strlen("gputap: "),
                     has_verdict ? summary->answer.verdict : run);
  if (!has_verdict && page->whole->commands[OUTCOME_TIMED])
    terminal_labelled(page->terminal, "", summary->answer.verdict);
}

static const char *group_title(const struct text_page *page, bool by_device, bool for_kernels) {
  switch (page->totals->grouping) {
  case BY_PROCESS:
    return "Process";
  case BY_HOST:
    return "Host";
  case BY_DEVICE:
    return by_device ? "Device" : NULL;
  case BY_SHAPE:
    return for_kernels ? "Global / local" : NULL;
  case BY_VARIANT:
    return for_kernels ? "Variant" : NULL;
  case BY_LINE:
    return by_device ? "Line" : NULL;
  case BY_RANGE:
    return by_device ? "Range" : NULL;
  default:
    return NULL;
  }
}

struct shown_statistic {
  enum statistic statistic;
  unsigned expendable; /* as a column's */
};

/* A NULL title hides its column. */
struct titles {
  const char *name, *group, *device;
};

static void add_row(const struct text_page *page, struct table *table, const struct row *row,
                    const struct shown_statistic *shown, uint64_t whole_ns) {
  OWNED char *group = describe_group(&row->key);
  OWNED char *shortened = row->kind == GTAP_KIND_KERNEL ? short_kernel_name(row->key.name) : NULL;
  table_add(table, shortened ? shortened : row->key.name);
  table_add(table, group);
  table_add(table, or_unknown(row->key.device_name));
  for (; shown->statistic != STAT_END; shown++) {
    if (shown->statistic == STAT_BAR)
      table_add_bar(table, page->terminal, row->durations.total, whole_ns);
    else
      table_add(table, statistic_text(row, shown->statistic, whole_ns).text);
  }
}

/* `shown` ends with STAT_END. */
static void write_rows(const struct text_page *page, const struct index *rows, struct titles titles,
                       const struct shown_statistic *shown) {
  struct column columns[MOST_COLUMNS] = {{titles.name, COLUMN_NAME, 0},
                                         {titles.group, COLUMN_NAME, 0},
                                         {titles.device, COLUMN_NAME, 0}};
  struct table table = {.columns = columns, .column_count = 3};
  for (const struct shown_statistic *at = shown; at->statistic != STAT_END; at++) {
    bool hidden = at->statistic == STAT_ERRORS && !page->totals->failures.entries.count;
    columns[table.column_count++] =
        (struct column){hidden ? NULL : statistic_specs[at->statistic].title,
                        at->statistic == STAT_BAR ? COLUMN_BAR : COLUMN_NUMBER, at->expendable};
  }

  uint64_t whole_ns = 0;
  FOR_EACH (row, rows->entries)
    whole_ns += ((const struct row *)*row)->durations.total;
  size_t left_out = 0;
  for (size_t at = 0; at < rows->entries.count; at++) {
    const struct row *row = rows->entries.items[at];
    if (at < page->most_rows || row->errors)
      add_row(page, &table, row, shown, whole_ns);
    else
      left_out++;
  }
  table_finish(&table, page->terminal);
  table_write_rest(page->terminal, left_out);
}

static const struct shown_statistic of_kernels[] = {
    {STAT_COUNT, 0}, {STAT_TOTAL, 0}, {STAT_SHARE, 2}, {STAT_MIN, 5}, {STAT_MEDIAN, 1},
    {STAT_P99, 3},   {STAT_MAX, 4},   {STAT_BAR, 6},   {STAT_END, 0}};
static const struct shown_statistic of_transfers[] = {
    {STAT_COUNT, 0}, {STAT_BYTES, 1}, {STAT_TOTAL, 0}, {STAT_BANDWIDTH, 2}, {STAT_END, 0}};
static const struct shown_statistic of_other_commands[] = {
    {STAT_COUNT, 0}, {STAT_TOTAL, 1}, {STAT_MEAN, 2}, {STAT_MAX, 3}, {STAT_END, 0}};
static const struct shown_statistic of_ranges[] = {{STAT_COUNT, 0},       {STAT_TOTAL, 1},
                                                   {STAT_MEAN, 2},        {STAT_MAX, 3},
                                                   {STAT_DEVICE_TIME, 1}, {STAT_END, 0}};
static const struct shown_statistic of_calls[] = {{STAT_COUNT, 0}, {STAT_ERRORS, 0},
                                                  {STAT_TOTAL, 1}, {STAT_MEAN, 2},
                                                  {STAT_MAX, 3},   {STAT_END, 0}};

/* Communication kernels spin while they wait for their peers, and would hide the real work. */
static void write_kernels(const struct text_page *page, bool communication) {
  struct index rows = {0};
  FOR_EACH (row, page->totals->kernels.entries)
    if (is_communication(((const struct row *)*row)->key.name) == communication)
      APPEND(rows.entries, *row);
  bool several_models = false;
  FOR_EACH (row, rows.entries)
    several_models |= ((const struct row *)*row)->key.device_name !=
                      ((const struct row *)rows.entries.items[0])->key.device_name;
  struct titles titles = {communication ? "Communication" : "Kernel", group_title(page, true, true),
                          several_models && page->totals->grouping != BY_DEVICE ? "Device" : NULL};
  write_rows(page, &rows, titles, of_kernels);
  free(rows.entries.items);
}

static void write_other_tables(const struct text_page *page) {
  const struct totals *totals = page->totals;
  const char *on_device = group_title(page, true, false);
  const char *on_host = group_title(page, false, false);
  write_rows(page, &totals->transfers, (struct titles){"Transfer", on_device, NULL}, of_transfers);
  write_rows(page, &totals->other_commands, (struct titles){"Command", on_device, NULL},
             of_other_commands);
  write_rows(page, &totals->ranges, (struct titles){"Range", on_host, NULL}, of_ranges);
  write_rows(page, &totals->calls, (struct titles){"Call", on_host, NULL}, of_calls);
}

static void write_devices(const struct text_page *page) {
  const struct column columns[] = {
      {"Device", COLUMN_NAME, 0},
      {page->profile->machines.entries.count > 1 ? "Host" : NULL, COLUMN_NAME, 0},
      {"Commands", COLUMN_NUMBER, 1},
      {"Busy", COLUMN_NUMBER, 0},
      {"% from first command to last", COLUMN_NUMBER, 2},
  };
  struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
  size_t shown = 0;
  FOR_EACH (entry, page->profile->devices.entries) {
    const struct device *device = *entry;
    const struct device_totals *use = &page->whole->devices[device->number];
    if (!use->commands || shown++ >= page->most_rows)
      continue;
    OWNED char *name = describe_group(&(struct row_key){.device = device});
    table_add(&table, name);
    table_add(&table, device->host);
    table_add(&table, as_count(use->commands).text);
    table_add_number(&table, use->busy.ns, as_time);
    uint64_t watched = totals_watched_ns(page->whole, use);
    table_add(&table, watched ? as_percent(use->busy.ns, watched).text : NULL);
  }
  table_finish(&table, page->terminal);
  if (shown > page->most_rows)
    fprintf(page->terminal->out, "  and %s more\n", as_count(shown - page->most_rows).text);
}

void write_diagnoses(const struct terminal *terminal, const struct diagnoses *diagnoses) {
  FOR_EACH (diagnosis, *diagnoses) {
    OWNED char *code = format_text("  [%s]", diagnosis->code);
    fputc('\n', terminal->out);
    terminal_write(terminal, STYLE_WARNING, code);
    fputc('\n', terminal->out);
    terminal_labelled(terminal, "Cause:", diagnosis->message);
    FOR_EACH (line, diagnosis->evidence)
      terminal_labelled(terminal, line == diagnosis->evidence.items ? "Evidence:" : "", *line);
    terminal_labelled(terminal, "Remedy:", diagnosis->remedy);
  }
}

static bool transfers_matter(const struct answer *answer) {
  return !answer->graph ||
         answer_part_ns(answer, PATH_TRANSFERS) >= answer->phase_ns[PHASE_STEADY] / 20 ||
         answer_part_ns(answer, PATH_KERNELS) == 0;
}

void write_brief(const struct terminal *terminal, const struct summary *summary) {
  const struct totals *totals = summary->totals;
  /* Whoever asks for groups, counters or stacks wants to see them. */
  if (totals->grouping != BY_NOTHING || summary->whole->counted ||
      has_whole_stacks(summary->profile)) {
    write_text(terminal, summary, ASKED_FOR_ROWS);
    return;
  }
  struct text_page page = {terminal, summary->profile, totals, summary->whole, BRIEF_ROWS};
  write_headline(&page, summary);
  write_answer(terminal, summary, FINDINGS_IN_SUMMARY, false);
  if (!write_step_lines(terminal, summary, BRIEF_ROWS) && summary->profile->processes.entries.count)
    write_lines(terminal, summary, BRIEF_ROWS);
  write_kernels(&page, false);
  write_kernels(&page, true);
  if (transfers_matter(&summary->answer))
    write_rows(&page, &totals->transfers, (struct titles){"Transfer", NULL, NULL}, of_transfers);
  write_rows(&page, &totals->ranges, (struct titles){"Range", NULL, NULL}, of_ranges);
  if (summary->hangs.count)
    fputc('\n', terminal->out);
  write_hangs(terminal, summary);
  write_brief_notes(terminal, summary);
  write_diagnoses(terminal, &summary->diagnoses);
}

void write_text(const struct terminal *terminal, const struct summary *summary, size_t most_rows) {
  struct text_page page = {terminal, summary->profile, summary->totals, summary->whole, most_rows};
  write_headline(&page, summary);
  write_answer(terminal, summary, most_rows, true);
  if (!query_filters(summary->analysis.query))
    write_step_lines(terminal, summary, MIN(most_rows, ASKED_FOR_ROWS));
  /* If nothing was recorded, the diagnosis is what matters. */
  if (summary->profile->processes.entries.count || page.totals->grouping == BY_LINE)
    write_lines(terminal, summary, most_rows);
  write_kernels(&page, false);
  write_kernels(&page, true);
  write_collectives(terminal, &summary->analysis.collectives, group_title(&page, false, false),
                    most_rows);
  write_kernel_analysis(terminal, &page.totals->kernels, group_title(&page, true, true), most_rows);
  write_other_tables(&page);
  if (has_whole_stacks(summary->profile))
    write_sites(terminal, summary, NULL, most_rows);
  write_devices(&page);
  OWNED char *run = describe_run(&page, summary);
  write_timing(terminal, summary, summary->answer.bound == BOUND_UNKNOWN ? NULL : run);
  write_notes(terminal, summary);
  write_minor_findings(terminal, summary, most_rows);
  write_diagnoses(terminal, &summary->diagnoses);
}
