#include "report/insights.h"

#include "analysis/describe.h"
#include "merge/stacks.h"
#include "report/answer.h"
#include "report/table.h"
#include "support/short_names.h"
#include "support/units.h"

#include <inttypes.h>
#include <math.h>

static void add_part(struct text *text, const char *name, uint64_t ns, uint64_t whole) {
  if (!ns || ns == GTAP_UNKNOWN)
    return;
  text_separate(text, ", ");
  text_add(text, "%s %s (%s%%)", name, as_time(ns).text, as_percent(ns, whole).text);
}

static char *describe_parts(const uint64_t parts[PART_COUNT]) {
  struct text text = {0};
  uint64_t whole = 0;
  for (size_t part = 0; part < PART_COUNT; part++)
    whole += parts[part];
  for (size_t part = 0; part < PART_COUNT; part++)
    add_part(&text, part == WORK_COMMUNICATION ? "exposed communication" : part_names[part],
             parts[part], whole);
  return text_take(&text);
}

/* The time between runs would dwarf the rest, so it is named apart. */
static void write_time(const struct terminal *terminal, struct time_split time) {
  time.wall_ns -= time.between_runs_ns;
  time.parts[PART_NOT_RECORDED] -= time.between_runs_ns;
  OWNED char *parts = describe_parts(time.parts);
  OWNED char *between =
      format_text(". Another %s passed between the runs", as_time(time.between_runs_ns).text);
  OWNED char *on_device = format_text("%s%s: %s%s", as_time(time.wall_ns).text,
                                      time.processes > 1 ? " in the mean process" : "", parts,
                                      time.between_runs_ns ? between : "");
  struct text meanwhile = {0};
  add_part(&meanwhile, "communication behind compute", time.overlapped_communication_ns,
           time.wall_ns);
  add_part(&meanwhile, "builds", time.builds_ns, time.wall_ns);
  add_part(&meanwhile, "host waiting", time.host_waiting_ns, time.wall_ns);
  add_part(&meanwhile, "idle with no GPU call", time.idle_without_calls_ns, time.wall_ns);
  OWNED char *within = text_take(&meanwhile);
  terminal_labelled(terminal, "Time:", on_device);
  if (*within)
    terminal_labelled(terminal, "Of that:", within);
}

static void write_steps(const struct terminal *terminal, const struct analysis *analysis) {
  const struct steps *steps = analysis->timing.steps;
  OWNED char *source = describe_steps(steps);
  OWNED char *parts = describe_parts(steps->mean_parts);
  OWNED char *who = describe_process(analysis->timing.steps_of);
  struct text line = {0};
  text_add(&line, "%s, each %s", as_count(steps->count).text, source);
  if (analysis->timing.split.processes > 1)
    text_add(&line, ", in %s", who);
  if (steps->warm_up)
    text_add(&line, "; the first %" PRIu64 " set aside as warm-up", steps->warm_up);
  text_add(&line, ". The median takes %s. On average: %s", as_time(steps->median_ns).text, parts);
  if (steps->change.number)
    text_add(&line, ". They slow down%s from #%" PRIu64 " on, from %s to %s",
             steps->change.is_gradual ? " gradually" : "", steps->change.number,
             as_time(steps->change.before_ns).text, as_time(steps->change.after_ns).text);
  terminal_labelled(terminal, "Steps:", line.bytes);
  line.length = 0;
  for (const struct step *step = steps->slow; step < steps->slow + steps->slow_count; step++) {
    text_separate(&line, ", ");
    text_add(&line, "#%" PRIu64 " %s (%s)", step->number, as_time(step->ns).text,
             step_cause(steps, step));
  }
  if (line.length)
    terminal_labelled(terminal, "Slow:", line.bytes);
  free(line.bytes);
}

void write_timing(const struct terminal *terminal, const struct summary *summary, const char *run) {
  const struct analysis *analysis = &summary->analysis;
  if (analysis->timing.split.processes || summary->hangs.count)
    fputc('\n', terminal->out);
  if (run)
    terminal_labelled(terminal, "Run:", run);
  if (analysis->timing.split.processes)
    write_time(terminal, analysis->timing.split);
  if (analysis->timing.steps)
    write_steps(terminal, analysis);
  else if (analysis->query->step_range)
    terminal_labelled(terminal,
                      "Steps:", "no range of that name had work launched in it more than once");
  write_critical_path(terminal, &summary->answer);
  write_hangs(terminal, summary);
}

void write_hangs(const struct terminal *terminal, const struct summary *summary) {
  FOR_EACH (line, summary->hangs)
    terminal_labelled(terminal, line == summary->hangs.items ? "Where:" : "", *line);
}

void write_sites(const struct terminal *terminal, const struct summary *summary, const char *only,
                 size_t most) {
  const struct column columns[] = {{"Launched from", COLUMN_NAME, 0},
                                   {"Called by", COLUMN_NAME, 2},
                                   {only ? NULL : "Work", COLUMN_NAME, 0},
                                   {"Count", COLUMN_NUMBER, 1},
                                   {"Total", COLUMN_NUMBER, 0}};
  struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
  FOR_EACH (entry, summary->totals->sites.entries) {
    const struct site *site = *entry;
    if ((only && site->key.name != only) || table.cells.count / COUNT_OF(columns) >= most)
      continue;
    const struct stack *stack = stack_resolve(summary->profile, site->key.stack);
    OWNED char *place = describe_site(summary->profile, stack);
    OWNED char *caller = stack->own + 1 < stack->frames.count
                             ? describe_frame(&stack->frames.items[stack->own + 1])
                             : NULL;
    OWNED char *name = short_kernel_name(site->key.name);
    table_add(&table, or_unknown(place));
    table_add(&table, caller);
    table_add(&table, name);
    table_add(&table, as_count(site->count).text);
    table_add(&table, as_time(site->total_ns).text);
  }
  table_finish(&table, terminal);
}

static void add_resources(struct table *table, const struct configuration *configuration) {
  const struct resources *resources = &configuration->key.resources;
  struct occupancy occupancy = occupancy_of(&configuration->key);
  OWNED char *group = describe_sizes(configuration->key.local, "auto");
  table_add(table, group);
  table_add_number(table, resources->registers, as_count);
  table_add_number(table, resources->shared_bytes, as_bytes);
  table_add_number(table, resources->scratch_bytes, as_bytes);
  table_add(table, as_percent(occupancy.waves, occupancy.unknown ? 0 : occupancy.most_waves).text);
  table_add(table, occupancy.unknown ? NULL : occupancy.limited_by);
}

static void write_occupancy(const struct terminal *terminal, const struct index *kernels,
                            const char *group_title, size_t most) {
  const struct column columns[] = {
      {"Kernel", COLUMN_NAME, 0},        {group_title, COLUMN_NAME, 0},
      {"Group", COLUMN_NUMBER, 2},       {"Registers", COLUMN_NUMBER, 3},
      {"Shared", COLUMN_NUMBER, 4},      {"Scratch", COLUMN_NUMBER, 5},
      {"Occupancy %", COLUMN_NUMBER, 0}, {"Limited by", COLUMN_NAME, 1}};
  struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
  FOR_EACH (entry, kernels->entries) {
    const struct row *row = *entry;
    OWNED char *name = short_kernel_name(row->key.name);
    OWNED char *group = describe_group(&row->key);
    struct index levels = occupancy_levels(row);
    FOR_EACH (level, levels.entries) {
      const struct configuration *configuration = ((struct occupancy_level *)*level)->longest;
      if (configuration->key.resources.registers == GTAP_UNKNOWN ||
          table.cells.count / COUNT_OF(columns) >= most)
        break;
      table_add(&table, name);
      table_add(&table, group);
      add_resources(&table, configuration);
    }
    index_free(&levels);
  }
  table_finish(&table, terminal);
}

static void write_achieved(const struct terminal *terminal, const struct index *kernels,
                           const char *group_title, size_t most) {
  const struct column columns[] = {{"Counted", COLUMN_NAME, 0},
                                   {group_title, COLUMN_NAME, 0},
                                   {"Launches", COLUMN_NUMBER, 4},
                                   {"Bandwidth", COLUMN_NUMBER, 1},
                                   {"Achieved occupancy %", COLUMN_NUMBER, 3},
                                   {"Memory %", COLUMN_NUMBER, 2},
                                   {"Compute %", COLUMN_NUMBER, 2},
                                   {"Bound by", COLUMN_NAME, 0}};
  struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
  FOR_EACH (entry, kernels->entries) {
    const struct row *row = *entry;
    if (!row->counted.launches || table.cells.count / COUNT_OF(columns) >= most)
      continue;
    struct achieved achieved = counted_achieved(&row->counted);
    OWNED char *name = short_kernel_name(row->key.name);
    OWNED char *group = describe_group(&row->key);
    table_add(&table, name);
    table_add(&table, group);
    table_add(&table, as_count(row->counted.launches).text);
    table_add(&table, as_rate(achieved.bytes_per_second).text);
    table_add(&table, as_share(achieved.occupancy).text);
    table_add(&table, as_share(achieved.memory_busy).text);
    table_add(&table, as_share(achieved.compute_busy).text);
    table_add(&table, or_unknown(achieved.bound));
  }
  table_finish(&table, terminal);
}

static void write_counter_values(const struct terminal *terminal, const struct index *kernels,
                                 const char *group_title, size_t most) {
  const struct column columns[] = {{"Counted", COLUMN_NAME, 0},
                                   {group_title, COLUMN_NAME, 0},
                                   {"Counter", COLUMN_NAME, 0},
                                   {"For a launch", COLUMN_NUMBER, 0},
                                   {"Unit", COLUMN_NAME, 1}};
  struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
  for (size_t at = 0; at < MIN(kernels->entries.count, most); at++) {
    const struct row *row = kernels->entries.items[at];
    OWNED char *name = short_kernel_name(row->key.name);
    OWNED char *group = describe_group(&row->key);
    FOR_EACH (total, row->counted.totals) {
      bool is_first = total == row->counted.totals.items;
      table_add(&table, is_first ? name : NULL);
      table_add(&table, is_first ? group : NULL);
      table_add(&table, total->counter->name);
      table_add(&table, as_real(counter_mean(total)).text);
      table_add(&table, total->counter->unit);
    }
  }
  table_finish(&table, terminal);
}

void write_kernel_analysis(const struct terminal *terminal, const struct index *kernels,
                           const char *group_title, size_t most) {
  write_occupancy(terminal, kernels, group_title, most);
  write_achieved(terminal, kernels, group_title, most);
  write_counter_values(terminal, kernels, group_title, most);
}
