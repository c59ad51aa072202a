#include "report/live.h"

#include "analysis/describe.h"
#include "base/os/clocks.h"
#include "report/table.h"
#include "support/short_names.h"
#include "support/units.h"

enum { MOST_DEVICES = 8, LINES_ROUND_A_TABLE = 2, MOST_KERNELS = 20 };

struct live_frame {
  const struct terminal *terminal;
  const struct profile *profile;
  struct totals totals;
  uint64_t ns;
  size_t lines;
};

static struct figure per_second(const struct live_frame *frame, uint64_t count) {
  double rate = (double)count * NS_PER_SECOND / (double)frame->ns;
  struct figure figure = as_count((uint64_t)(rate + 0.5));
  if (rate < 10)
    snprintf(figure.text, sizeof figure.text, "%.2g", rate);
  return figure;
}

static void finish(struct live_frame *frame, struct table *table) {
  frame->lines +=
      table->cells.count ? LINES_ROUND_A_TABLE + table->cells.count / table->column_count : 0;
  table_finish(table, frame->terminal);
}

static void write_heading(struct live_frame *frame) {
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
  text_add(&line, "%s, last %s: %s", clock, as_time(frame->ns).text,
           live ? processes : "nothing is recording");
  if (paused)
    text_add(&line, ", %s paused", as_count(paused).text);
  if (frame->totals.dropped_records)
    text_add(&line, ", %s records lost", as_count(frame->totals.dropped_records).text);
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
      {"Commands/s", COLUMN_NUMBER, 1},
      {"Busy %", COLUMN_NUMBER, 0},
      {"", COLUMN_BAR, 2}};
  struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
  size_t shown = 0;
  bool few = frame->profile->devices.entries.count <= MOST_DEVICES;
  FOR_EACH (entry, frame->profile->devices.entries) {
    const struct device *device = *entry;
    const struct device_totals *use = &frame->totals.devices[device->number];
    if ((!use->commands && !few) || shown++ >= MOST_DEVICES)
      continue;
    /* Work counts when it is seen to be over, and may have begun before the interval. */
    uint64_t busy = MIN(use->busy.ns, frame->ns);
    OWNED char *name = describe_group(&(struct row_key){.device = device});
    table_add(&table, name);
    table_add(&table, device->host);
    table_add(&table, per_second(frame, use->commands).text);
    table_add(&table, as_percent(busy, frame->ns).text);
    table_add_bar(&table, frame->terminal, busy, frame->ns);
  }
  finish(frame, &table);
}

static void write_transfers(struct live_frame *frame) {
  const struct column columns[] = {
      {"Transfer", COLUMN_NAME, 0}, {"Count/s", COLUMN_NUMBER, 1}, {"Rate", COLUMN_NUMBER, 0}};
  struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
  FOR_EACH (entry, frame->totals.transfers.entries) {
    const struct row *row = *entry;
    table_add(&table, row->key.name);
    table_add(&table, per_second(frame, row->durations.count).text);
    table_add(&table, row->bytes_unknown ? "unknown" : as_bandwidth(row->bytes, frame->ns).text);
  }
  finish(frame, &table);
}

static void write_kernels(struct live_frame *frame, size_t most) {
  const struct column columns[] = {{"Kernel", COLUMN_NAME, 0},   {"Count/s", COLUMN_NUMBER, 0},
                                   {"Median", COLUMN_NUMBER, 1}, {"Max", COLUMN_NUMBER, 2},
                                   {"Time %", COLUMN_NUMBER, 0}, {"", COLUMN_BAR, 3}};
  struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
  for (size_t at = 0; at < MIN(frame->totals.kernels.entries.count, most); at++) {
    const struct row *row = frame->totals.kernels.entries.items[at];
    OWNED char *name = short_kernel_name(row->key.name);
    table_add(&table, name);
    table_add(&table, per_second(frame, row->durations.count).text);
    table_add(&table, as_time(durations_percentile(&row->durations, 50)).text);
    table_add(&table, as_time(row->durations.max).text);
    table_add(&table, as_percent(row->durations.total, frame->ns).text);
    table_add_bar(&table, frame->terminal, row->durations.total, frame->ns);
  }
  finish(frame, &table);
}

void write_live(const struct terminal *terminal, struct profile *profile, const struct query *query,
                size_t rows) {
  struct live_frame frame = {terminal, profile, .ns = (uint64_t)MAX(query->to - query->from, 1)};
  struct walk walk = {.profile = profile, .query = query};
  totals_begin(&frame.totals, &walk, NULL, true);
  walk_run(&walk);
  totals_end(&frame.totals);
  write_heading(&frame);
  write_devices(&frame);
  write_transfers(&frame);
  write_kernels(&frame, rows == SIZE_MAX ? MOST_KERNELS
                                         : rows - MIN(rows, frame.lines + LINES_ROUND_A_TABLE));
  totals_free(&frame.totals);
}
