/* The summary for people. */
#include "analysis/describe.h"
#include "base/files.h"
#include "report/insights.h"
#include "report/table.h"
#include "support/short_names.h"
#include "support/units.h"

enum { INDENT = 2, ROWS_TO_A_FINDING = 3 };

struct text_page {
  const struct terminal *terminal;
  const struct profile *profile;
  const struct totals *totals;
  const struct totals *whole;
  size_t most_rows;
};

static void write_line(const struct terminal *terminal, const char *text) {
  fprintf(terminal->out, "%*s", INDENT, "");
  terminal_paragraph(terminal, INDENT, text);
}

static void write_headline(const struct text_page *page, const struct summary *summary) {
  const struct source *launcher = NULL;
  const struct ending *ending = summary_ending(summary, &launcher);
  size_t processes = page->profile->processes.entries.count;
  OWNED char *count = describe_count(processes, "process", "processes");
  struct text line = {0};
  if (!processes)
    text_add(&line, "nothing was recorded");
  else if (ending && launcher->arguments.count)
    text_add(&line, "%s ran for %s in %s", base_name(launcher->arguments.items[0]),
             as_time(ending->wall_ns).text, count);
  else
    text_add(&line, "%s recorded over %s", count, as_time((uint64_t)page->whole->latest).text);
  uint64_t busy = totals_mean_busy_ns(page->whole);
  uint64_t active = page->whole->active_ns;
  if (busy != GTAP_UNKNOWN && active)
    text_add(&line, "; devices were busy %s%% of the time", as_percent(busy, active).text);
  terminal_write(page->terminal, STYLE_BOLD, "gputap: ");
  terminal_paragraph(page->terminal, strlen("gputap: "), line.bytes);
  free(line.bytes);
}

static const char *group_title(const struct text_page *page, bool by_device, bool by_shape) {
  switch (page->totals->grouping) {
  case BY_PROCESS:
    return "Process";
  case BY_HOST:
    return "Host";
  case BY_DEVICE:
    return by_device ? "Device" : NULL;
  case BY_SHAPE:
    return by_shape ? "Global / local" : NULL;
  default:
    return NULL;
  }
}

typedef void add_figures(const struct text_page *page, struct table *table, const struct row *row,
                         uint64_t whole);

/* The first two columns are the name and the group. */
static void write_rows(const struct text_page *page, const struct index *rows, struct table table,
                       add_figures *add) {
  uint64_t whole = 0;
  FOR_EACH (row, rows->entries)
    whole += ((const struct row *)*row)->durations.total;
  size_t left_out = 0;
  for (size_t at = 0; at < rows->entries.count; at++) {
    const struct row *row = rows->entries.items[at];
    if (at >= page->most_rows && !row->errors) {
      left_out++;
      continue;
    }
    OWNED char *group = describe_group(&row->key);
    OWNED char *shortened = row->kind == GTAP_KIND_KERNEL ? short_kernel_name(row->key.name) : NULL;
    table_add(&table, shortened ? shortened : row->key.name);
    table_add(&table, group);
    add(page, &table, row, whole);
  }
  table_finish(&table, page->terminal);
  if (left_out) {
    OWNED char *more = format_text("  and %s more", as_count(left_out).text);
    terminal_write(page->terminal, STYLE_DIM, more);
    fputc('\n', page->terminal->out);
  }
}

static void add_kernel(const struct text_page *page, struct table *table, const struct row *row,
                       uint64_t whole) {
  const struct durations *durations = &row->durations;
  table_add(table, or_unknown(row->key.device_name));
  table_add(table, as_count(durations->count).text);
  table_add(table, as_time(durations->total).text);
  table_add(table, as_percent(durations->total, whole).text);
  table_add(table, as_time(durations->min).text);
  table_add(table, as_time(durations_percentile(durations, 50)).text);
  table_add(table, as_time(durations_percentile(durations, 99)).text);
  table_add(table, as_time(durations->max).text);
  table_add_bar(table, page->terminal, durations->total, whole);
}

/* Communication kernels spin while they wait for their peers, and would hide the real work. */
static void write_kernels(const struct text_page *page, bool communication) {
  struct index chosen = {0};
  const struct index *rows = &chosen;
  FOR_EACH (row, page->totals->kernels.entries)
    if (is_communication(((const struct row *)*row)->key.name) == communication)
      APPEND(chosen.entries, *row);
  bool several_models = false;
  FOR_EACH (row, rows->entries)
    several_models |= ((const struct row *)*row)->key.device_name !=
                      ((const struct row *)rows->entries.items[0])->key.device_name;
  const struct column columns[] = {
      {communication ? "Communication" : "Kernel", COLUMN_NAME, 0},
      {group_title(page, true, true), COLUMN_NAME, 0},
      {several_models && page->totals->grouping != BY_DEVICE ? "Device" : NULL, COLUMN_NAME, 0},
      {"Count", COLUMN_NUMBER, 0},
      {"Total", COLUMN_NUMBER, 0},
      {"%", COLUMN_NUMBER, 2},
      {"Min", COLUMN_NUMBER, 5},
      {"Median", COLUMN_NUMBER, 1},
      {"p99", COLUMN_NUMBER, 3},
      {"Max", COLUMN_NUMBER, 4},
      {"", COLUMN_BAR, 6},
  };
  write_rows(page, rows, (struct table){.columns = columns, .column_count = COUNT_OF(columns)},
             add_kernel);
  free(chosen.entries.items);
}

static void add_transfer(const struct text_page *page, struct table *table, const struct row *row,
                         uint64_t whole) {
  (void)page;
  (void)whole;
  table_add(table, as_count(row->durations.count).text);
  table_add(table, row->bytes_unknown ? "unknown" : as_bytes(row->bytes).text);
  table_add(table, as_time(row->durations.total).text);
  /* Mapping and migrating may move nothing at all. */
  bool moves_every_byte = row->kind <= GTAP_KIND_FILL && !row->bytes_unknown;
  table_add(table, moves_every_byte ? as_bandwidth(row->bytes, row->durations.total).text : NULL);
}

static void write_transfers(const struct text_page *page) {
  const struct column columns[] = {
      {"Transfer", COLUMN_NAME, 0}, {group_title(page, true, false), COLUMN_NAME, 0},
      {"Count", COLUMN_NUMBER, 0},  {"Bytes", COLUMN_NUMBER, 1},
      {"Total", COLUMN_NUMBER, 0},  {"Bandwidth", COLUMN_NUMBER, 2},
  };
  write_rows(page, &page->totals->transfers,
             (struct table){.columns = columns, .column_count = COUNT_OF(columns)}, add_transfer);
}

static void add_counted(const struct text_page *page, struct table *table, const struct row *row,
                        uint64_t whole) {
  (void)page;
  (void)whole;
  table_add(table, as_count(row->durations.count).text);
  table_add(table, row->errors ? as_count(row->errors).text : NULL);
  table_add(table, as_time(row->durations.total).text);
  table_add(table, as_time(row->durations.total / row->durations.count).text);
  table_add(table, as_time(row->durations.max).text);
  uint64_t device_ns = row->inside.device_ns;
  table_add(table, device_ns == GTAP_UNKNOWN ? "unknown" : as_time(device_ns).text);
}

static void write_counted(const struct text_page *page, const struct index *rows,
                          const char *title) {
  bool calls = rows == &page->totals->calls;
  const struct column columns[] = {
      {title, COLUMN_NAME, 0},
      {group_title(page, rows == &page->totals->other_commands, false), COLUMN_NAME, 0},
      {"Count", COLUMN_NUMBER, 0},
      {calls && page->totals->failures.entries.count ? "Errors" : NULL, COLUMN_NUMBER, 0},
      {"Total", COLUMN_NUMBER, 1},
      {"Mean", COLUMN_NUMBER, 2},
      {"Max", COLUMN_NUMBER, 3},
      {rows == &page->totals->ranges ? "Device time" : NULL, COLUMN_NUMBER, 1},
  };
  write_rows(page, rows, (struct table){.columns = columns, .column_count = COUNT_OF(columns)},
             add_counted);
}

static void write_devices(const struct text_page *page) {
  const struct column columns[] = {
      {"Device", COLUMN_NAME, 0},
      {page->profile->machines.entries.count > 1 ? "Host" : NULL, COLUMN_NAME, 0},
      {"Commands", COLUMN_NUMBER, 1},
      {"Busy", COLUMN_NUMBER, 0},
      {"%", COLUMN_NUMBER, 0},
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
    bool known = use->busy.ns != GTAP_UNKNOWN;
    table_add(&table, known ? as_time(use->busy.ns).text : "unknown");
    uint64_t watched = totals_watched_ns(page->whole, use);
    table_add(&table, watched ? as_percent(use->busy.ns, watched).text : NULL);
  }
  table_finish(&table, page->terminal);
  if (shown > page->most_rows)
    fprintf(page->terminal->out, "  and %s more\n", as_count(shown - page->most_rows).text);
}

static void note_builds(const struct totals *totals, struct strings *notes) {
  uint64_t count = 0;
  uint64_t failed = 0;
  uint64_t ns = 0;
  FOR_EACH (entry, totals->builds.entries) {
    const struct build *build = *entry;
    count += build->count;
    failed += build->key.status ? build->count : 0;
    ns += build->total_ns;
  }
  OWNED char *failures = format_text("; %s failed", as_count(failed).text);
  if (count)
    APPEND(*notes, format_text("Builds: %s, in %s%s.", as_count(count).text, as_time(ns).text,
                               failed ? failures : ""));
}

static void note_memory(const struct text_page *page, struct strings *notes) {
  struct text peaks = {0};
  for (size_t space = 0; space < GTAP_SPACE_COUNT; space++) {
    uint64_t peak = 0;
    for (size_t at = 0; at < page->profile->processes.entries.count; at++)
      peak = MAX(peak, page->whole->processes[at].peak_bytes[space]);
    if (peak) {
      text_separate(&peaks, ", ");
      text_add(&peaks, "%s %s", as_bytes(peak).text, memory_space_names[space]);
    }
  }
  if (peaks.length)
    APPEND(*notes, format_text("Peak memory%s: %s.",
                               page->profile->processes.entries.count > 1 ? " of one process" : "",
                               peaks.bytes));
  free(peaks.bytes);
}

static void note_commands(const struct totals *totals, struct strings *notes) {
  const struct {
    uint64_t count;
    const char *what;
  } parts[] = {
      {totals->commands[OUTCOME_FAILED], "failed"},
      {totals->commands[OUTCOME_UNFINISHED], "unfinished"},
      {totals->commands[OUTCOME_BAD_TIMESTAMPS], "with bad timestamps"},
      {totals->filtered, "filtered out"},
      {totals->overwritten, "overwritten"},
  };
  struct text list = {0};
  for (size_t at = 0; at < COUNT_OF(parts); at++) {
    if (parts[at].count) {
      text_separate(&list, ", ");
      text_add(&list, "%s %s", as_count(parts[at].count).text, parts[at].what);
    }
  }
  if (list.length)
    APPEND(*notes, format_text("Commands not in these totals: %s.", list.bytes));
  free(list.bytes);
  if (totals->unmatched)
    APPEND(*notes, format_text("Kernels that only one of a device's two collectors saw: %s.",
                               as_count(totals->unmatched).text));
  if (totals->misfits)
    APPEND(*notes,
           format_text("Commands that the device timed as longer than the host saw them take: %s.",
                       as_count(totals->misfits).text));
}

static void note_extent(const struct text_page *page, struct strings *notes) {
  char *alignment = describe_alignment(page->profile);
  size_t reduced = profile_reduced_processes(page->profile);
  if (alignment)
    APPEND(*notes, alignment);
  if (page->totals->overwritten_records)
    APPEND(*notes,
           format_text("The flight recorder kept the latest events, and overwrote %s records.",
                       as_count(page->totals->overwritten_records).text));
  if (page->whole->counted)
    strings_add(notes, SERIALISED_NOTE);
  uint64_t passes = 0;
  FOR_EACH (source, page->profile->sources) {
    const char *pass = source_setting(*source, "counter-pass");
    passes |= pass ? UINT64_C(1) << strtoull(pass, NULL, 10) % 64 : 0;
  }
  if (passes & (passes - 1))
    APPEND(*notes, format_text("The program ran %d times, once for each pass of the counters. "
                               "Counts and totals are over all of them.",
                               __builtin_popcountll(passes)));
  size_t behind = 0;
  FOR_EACH (process, page->profile->processes.entries)
    behind += process_lacks_last_calls(*process);
  if (behind)
    APPEND(*notes, format_text("Processes that ended abruptly, and may lack the calls and ranges "
                               "after their last wait: %s.",
                               as_count(behind).text));
  if (reduced)
    APPEND(*notes,
           format_text("Processes with totals only, and no events: %s.", as_count(reduced).text));
}

static const char *first_note(const struct profile *profile, const char *topic) {
  FOR_EACH (source, profile->sources)
    FOR_EACH (note, (*source)->notes)
      if (strcmp(note->name, topic) == 0)
        return note->text;
  return NULL;
}

static void note_late_loader(const struct profile *profile, struct strings *notes) {
  const char *loader = first_note(profile, GTAP_NOTE_LOADER_IN_TIME);
  if (loader)
    APPEND(*notes, format_text("A second OpenCL loader came in mid-run, and was recorded from the "
                               "program's next call on: %s.",
                               loader));
}

static void note_old_hip(const struct profile *profile, struct strings *notes) {
  const char *release = first_note(profile, GTAP_NOTE_HIP_TOO_OLD);
  if (release)
    APPEND(*notes, format_text("The hip* calls need ROCm 5.7 or later, so the calls here are those "
                               "that HIP made to HSA. The program has %s.",
                               release));
}

static void note_missing(const struct analysis *analysis, struct strings *notes) {
  if (query_filters(analysis->query))
    strings_add(notes, "The filters choose the rows of the tables. Devices, time, steps and "
                       "findings are those of the whole profile.");
  struct missing missing = analysis_missing(analysis, NULL);
  OWNED char *causes = describe_missing(missing);
  if (missing.causes && analysis->timing.split.processes)
    APPEND(*notes,
           format_text("Not everything was recorded (%s). %s", causes,
                       missing.effects & MISSING_COMMANDS
                           ? "No time is known to be idle, so the busy share and the findings on "
                             "pace are left out."
                           : "Figures and findings that would need the rest are left out."));
  uint64_t unfinished = 0;
  FOR_EACH (row, analysis->shown->ranges.entries)
    unfinished += ((const struct row *)*row)->unfinished;
  if (unfinished)
    APPEND(*notes,
           format_text("Ranges that had not ended, and count until their process or run did: %s.",
                       as_count(unfinished).text));
}

static void write_notes(const struct text_page *page, const struct analysis *analysis) {
  struct strings notes = describe_local_settings(page->profile);
  note_builds(page->totals, &notes);
  note_memory(page, &notes);
  note_commands(page->totals, &notes);
  note_missing(analysis, &notes);
  note_extent(page, &notes);
  note_late_loader(page->profile, &notes);
  note_old_hip(page->profile, &notes);
  if (notes.count)
    fputc('\n', page->terminal->out);
  FOR_EACH (note, notes)
    write_line(page->terminal, *note);
  strings_free(&notes);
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

void write_text(const struct terminal *terminal, const struct summary *summary, size_t most_rows) {
  struct text_page page = {terminal, summary->profile, summary->totals, summary->whole, most_rows};
  write_headline(&page, summary);
  write_kernels(&page, false);
  write_kernels(&page, true);
  write_kernel_analysis(terminal, &page.totals->kernels, most_rows);
  write_transfers(&page);
  write_counted(&page, &page.totals->other_commands, "Command");
  write_counted(&page, &page.totals->ranges, "Range");
  write_counted(&page, &page.totals->calls, "Call");
  write_sites(terminal, summary, NULL, most_rows);
  write_devices(&page);
  write_timing(terminal, summary);
  write_notes(&page, &summary->analysis);
  write_findings(terminal, summary, MAX(most_rows / ROWS_TO_A_FINDING, 1));
  write_diagnoses(terminal, &summary->diagnoses);
}
