#include "report/live.h"

#include "analysis/activity.h"
#include "analysis/describe.h"
#include "base/os/clocks.h"
#include "report/table.h"
#include "support/short_names.h"
#include "support/units.h"

#include <math.h>

enum { MOST_DEVICES = 8, LINES_ROUND_A_TABLE = 2, MOST_KERNELS = 20 };

struct live_frame {
  const struct terminal *terminal;
  const struct profile *profile;
  struct activity activity;
  uint64_t ns;
  size_t lines;
};

static struct figure per_second(const struct live_frame *frame, const struct activity_row *row) {
  double rate = row->count * NS_PER_SECOND / (double)frame->ns;
  struct figure figure = as_count((uint64_t)(rate + 0.5));
  if (rate < 10)
    snprintf(figure.text, sizeof figure.text, "%.2g", rate);
  return row->is_unknown || row->lacks_some ? (struct figure){"unknown"} : figure;
}

static void add_share(const struct live_frame *frame, struct table *table,
                      const struct activity_row *row) {
  bool is_known = !row->is_unknown && !row->lacks_some;
  table_add(table, as_percent(row->busy.ns, is_known ? frame->ns : 0).text);
  table_add_bar(table, frame->terminal, is_known ? row->busy.ns : 0, frame->ns);
}

static void finish(struct live_frame *frame, struct table *table) {
  frame->lines +=
      table->cells.count ? LINES_ROUND_A_TABLE + table->cells.count / table->column_count : 0;
  table_finish(table, frame->terminal);
}

static void say_how_many_more(struct live_frame *frame, size_t count, size_t shown) {
  if (count <= shown)
    return;
  fprintf(frame->terminal->out, "  and %s more\n", as_count(count - shown).text);
  frame->lines++;
}

static void write_heading(struct live_frame *frame, uint64_t ago_ns) {
  uint64_t dropped = 0;
  FOR_EACH (source, frame->profile->sources)
    dropped += (*source)->header.dropped_records;
  uint64_t live = 0;
  uint64_t paused = 0;
  FOR_EACH (entry, frame->profile->processes.entries) {
    const struct source *source = ((const struct process *)*entry)->latest;
    live += source->life != LIFE_OVER;
    paused += source->life != LIFE_OVER && source->header.paused;
  }
  char clock[16];
  struct tm now = os_local_time();
  strftime(clock, sizeof clock, "%H:%M:%S", &now);
  OWNED char *processes = describe_count(live, "process", "processes");
  struct text line = {0};
  if (ago_ns > frame->ns / 10)
    text_add(&line, "%s, %s until %s ago", clock, as_time(frame->ns).text, as_time(ago_ns).text);
  else
    text_add(&line, "%s, last %s", clock, as_time(frame->ns).text);
  text_add(&line, ": %s", live ? processes : "nothing is recording");
  if (paused)
    text_add(&line, ", %s paused", as_count(paused).text);
  if (dropped)
    text_add(&line, ", %s records lost", as_count(dropped).text);
  terminal_write(frame->terminal, STYLE_BOLD, "gputap top  ");
  terminal_write(frame->terminal, STYLE_PLAIN, line.bytes);
  fputc('\n', frame->terminal->out);
  free(line.bytes);
  frame->lines++;
}

static void write_devices(struct live_frame *frame) {
  const struct column columns[] = {
      {"Device", COLUMN_NAME, 0},
      {frame->profile->machines.entries.count > 1 ? "Host" : NULL, COLUMN_NAME, 0},
      {"In flight", COLUMN_NUMBER, 3},
      {"Commands/s", COLUMN_NUMBER, 1},
      {"Busy %", COLUMN_NUMBER, 0},
      {"", COLUMN_BAR, 2}};
  struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
  size_t shown = 0;
  bool few = frame->profile->devices.entries.count <= MOST_DEVICES;
  FOR_EACH (entry, frame->profile->devices.entries) {
    const struct device *device = *entry;
    const struct activity_row *use = &frame->activity.devices[device->number];
    if (!use->durations.count && !use->in_flight && !few)
      continue;
    if (shown++ >= MOST_DEVICES)
      continue;
    OWNED char *name = describe_group(&(struct row_key){.device = device});
    table_add(&table, name);
    table_add(&table, device->host);
    table_add(&table, as_count(use->in_flight).text);
    table_add(&table, per_second(frame, use).text);
    add_share(frame, &table, use);
  }
  finish(frame, &table);
  say_how_many_more(frame, shown, MOST_DEVICES);
}

static void write_transfers(struct live_frame *frame) {
  const struct column columns[] = {
      {"Transfer", COLUMN_NAME, 0}, {"Count/s", COLUMN_NUMBER, 1}, {"Rate", COLUMN_NUMBER, 0}};
  struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
  FOR_EACH (entry, frame->activity.transfers.entries) {
    const struct activity_row *row = *entry;
    double bytes = row->is_unknown ? NAN : row->bytes;
    table_add(&table, row->name);
    table_add(&table, per_second(frame, row).text);
    struct figure rate = as_rate(bytes * NS_PER_SECOND / (double)frame->ns);
    table_add(&table, gtap_moves_every_byte(row->kind) ? rate.text : NULL);
  }
  finish(frame, &table);
}

static void write_kernels(struct live_frame *frame, size_t most) {
  const struct column columns[] = {{"Kernel", COLUMN_NAME, 0},   {"Count/s", COLUMN_NUMBER, 0},
                                   {"Median", COLUMN_NUMBER, 1}, {"Max", COLUMN_NUMBER, 2},
                                   {"Time %", COLUMN_NUMBER, 0}, {"", COLUMN_BAR, 3}};
  struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
  const struct index *kernels = &frame->activity.kernels;
  for (size_t at = 0; at < MIN(kernels->entries.count, most); at++) {
    const struct activity_row *row = kernels->entries.items[at];
    const struct durations *durations = &row->durations;
    OWNED char *name = short_kernel_name(row->name);
    table_add(&table, name);
    table_add(&table, per_second(frame, row).text);
    table_add(&table, durations->count ? as_time(durations_percentile(durations, 50)).text : NULL);
    table_add(&table, durations->count ? as_time(durations->max).text : NULL);
    add_share(frame, &table, row);
  }
  finish(frame, &table);
  say_how_many_more(frame, kernels->entries.count, most);
}

int64_t write_live(const struct terminal *terminal, struct profile *profile,
                   const struct query *query, uint64_t least_ns, size_t rows) {
  struct live_frame frame = {terminal, .profile = profile};
  activity_measure(&frame.activity, profile, query, least_ns);
  struct interval stretch = frame.activity.stretch;
  frame.ns = (uint64_t)MAX(stretch.end - stretch.start, 1);
  write_heading(&frame, (uint64_t)(query->to - stretch.end));
  write_devices(&frame);
  write_transfers(&frame);
  size_t taken = frame.lines + LINES_ROUND_A_TABLE + 1; /* and one to say how many more */
  write_kernels(&frame, rows == SIZE_MAX ? MOST_KERNELS : rows - MIN(rows, taken));
  int64_t shown_until = frame.activity.is_unknown ? stretch.start : stretch.end;
  activity_free(&frame.activity);
  return shown_until;
}
