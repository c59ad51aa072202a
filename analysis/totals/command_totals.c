/* Counts commands: in their rows, by variant, configuration and site, and on their devices. */
#include "analysis/lines/lines.h"
#include "analysis/occupancy/device_limits.h"
#include "analysis/totals/totals.h"

#define NO_CONFIGURATION SIZE_MAX

enum { RECENT_COMMANDS = 512 };

/* Where a command was counted last. It spares a look-up for each. */
struct recent_command {
  uint64_t serial;
  struct row *row;
  size_t configuration; /* its place in the row, or NO_CONFIGURATION */
  struct site *site;
};

static void count_on_device(struct totals *totals, const struct event *event) {
  const struct command *command = event->command;
  struct process_totals *process = &totals->processes[event->source->process->number];
  process->active = interval_joined(process->active, (struct interval){event->start, event->end});
  if (command->kernel)
    process->last_launch = MAX(process->last_launch, event->execution.enqueued);
  if (command->kernel && (!process->last_kernel || event->end > process->last_kernel_end)) {
    process->last_kernel = command->kernel;
    process->last_kernel_end = event->end;
  }
  if (!command->device)
    return;
  struct device_totals *device = &totals->devices[command->device->number];
  device->commands++;
  device->kernel_ns += command->kernel ? event_ns(event) : 0;
  cover_add(&device->busy, event->start, event->end);
  if (command_is_work(command))
    cover_add(&device->work, event->start, event->end);
}

static void raise_to(uint64_t *largest, uint64_t value) {
  if (*largest == GTAP_UNKNOWN || (value != GTAP_UNKNOWN && value > *largest))
    *largest = value;
}

static void count_resources(struct row *row, const struct resources *resources) {
  if (!row->durations.count)
    row->resources = *resources;
  raise_to(&row->resources.registers, resources->registers);
  raise_to(&row->resources.scalar_registers, resources->scalar_registers);
  raise_to(&row->resources.shared_bytes, resources->shared_bytes);
  raise_to(&row->resources.scratch_bytes, resources->scratch_bytes);
}

struct configuration_key configuration_key_of(const struct command *command) {
  const struct device *device = command->device;
  struct configuration_key key = {
      device ? device_limits_name(device->architecture, device->compute_units) : NULL,
      .resources = command->resources};
  memcpy(key.local, command->shape.local, sizeof key.local);
  return key;
}

static void note_grid(struct configuration *configuration, const struct command *command) {
  uint64_t units = command->device ? command->device->compute_units : GTAP_UNKNOWN;
  if (units == GTAP_UNKNOWN || !units || command->shape.global[0] == GTAP_UNKNOWN)
    return;
  double percent = 100 * (double)group_count(&command->shape, command->device) / (double)units;
  configuration->largest_grid_percent = MAX(configuration->largest_grid_percent, percent);
}

static size_t configuration_of(struct totals *totals, struct row *row,
                               const struct command *command) {
  struct placed {
    const struct row *row;
    struct configuration_key key;
    size_t number; /* from 1 */
  } key = {row, configuration_key_of(command), 0};
  struct placed *placed =
      index_entry(&totals->configurations, &key, offsetof(struct placed, number), sizeof key);
  if (!placed->number) {
    APPEND(row->configurations, (struct configuration){.key = key.key});
    placed->number = row->configurations.count;
  }
  note_grid(&row->configurations.items[placed->number - 1], command);
  return placed->number - 1;
}

static struct row *command_row(struct totals *totals, const struct source *source,
                               const struct command *command) {
  struct row_key key = totals_key(totals, source, command->name);
  struct index *rows =
      gtap_is_transfer(command->kind) ? &totals->transfers : &totals->other_commands;
  key.line = totals->current_line;
  key.range = command->range;
  if (totals->grouping == BY_DEVICE)
    key.device = command->device;
  if (totals->grouping == BY_SOURCE)
    key.queue = command->queue;
  if (command->kernel) {
    rows = &totals->kernels;
    key.backend = source->collector;
    key.device_name = command->device ? command->device->name : NULL;
    if (totals->grouping == BY_SHAPE || totals->grouping == BY_SOURCE)
      key.shape = command->shape;
    if (totals->grouping == BY_VARIANT || totals->grouping == BY_SOURCE)
      key.variant = variant_of(&totals->variants, command);
    if (totals->grouping == BY_SOURCE)
      key.resources = command->resources;
  }
  return index_entry(rows, &key, sizeof key, sizeof(struct row));
}

static struct durations *part_of(struct totals *totals, struct row *row,
                                 const struct variant *variant) {
  struct variant_part_key key = {row, variant};
  size_t known = totals->variant_parts.entries.count;
  struct variant_part *part = index_entry(&totals->variant_parts, &key, sizeof key, sizeof *part);
  if (totals->variant_parts.entries.count > known)
    APPEND(row->variant_parts, part);
  return &part->durations;
}

/* Most rows have one variant, so a row gets parts only when a second comes. */
static void note_variant(struct totals *totals, struct row *row, const struct variant *variant) {
  if (!row->variant)
    row->variant = variant;
  else if (row->variant != variant && !row->variant_parts.count)
    durations_absorb(part_of(totals, row, row->variant), &row->durations);
}

struct durations *totals_variant_durations(struct totals *totals, struct row *row,
                                           const struct command *command) {
  return row->variant_parts.count ? part_of(totals, row, variant_of(&totals->variants, command))
                                  : NULL;
}

static void find_rows(struct totals *totals, const struct source *source,
                      const struct command *command, struct recent_command *found) {
  struct row *row = found->row = command_row(totals, source, command);
  row->kind = command->kind;
  count_resources(row, &command->resources);
  if (command->kernel)
    note_variant(totals, row, variant_of(&totals->variants, command));
  found->serial = command->serial;
  found->configuration =
      command->kernel ? configuration_of(totals, row, command) : NO_CONFIGURATION;
  struct site_key key = {command->name, command->stack};
  found->site =
      command->stack ? index_entry(&totals->sites, &key, sizeof key, sizeof(struct site)) : NULL;
}

ALWAYS_INLINE struct row *add_commands(struct totals *totals, const struct source *source,
                                       const struct command *command, uint64_t count,
                                       uint64_t total_ns) {
  struct recent_command *recent = &totals->recent_commands[command->serial % RECENT_COMMANDS];
  if (UNLIKELY(!command->serial || recent->serial != command->serial ||
               recent->row->key.line != totals->current_line ||
               recent->row->key.range != command->range))
    find_rows(totals, source, command, recent);
  struct row *row = recent->row;
  if (recent->configuration != NO_CONFIGURATION) {
    row->configurations.items[recent->configuration].count += count;
    row->configurations.items[recent->configuration].total_ns += total_ns;
  }
  if (recent->site) {
    recent->site->count += count;
    recent->site->total_ns += total_ns;
  }
  if (command->bytes == GTAP_UNKNOWN)
    row->bytes_unknown = true;
  else
    row->bytes += command->bytes;
  return row;
}

struct row *totals_add_commands(struct totals *totals, const struct source *source,
                                const struct command *command, uint64_t count, uint64_t total_ns) {
  return add_commands(totals, source, command, count, total_ns);
}

static void count_unfinished(struct process_totals *process, const struct event *event) {
  enum gtap_command_kind kind = event->command->kind;
  if (process->unfinished_kept < REMEMBERED)
    process->unfinished[process->unfinished_kept++] = keep_command(event);
  process->unfinished_count++;
  process->unfinished_work += command_is_work(event->command) && kind != GTAP_KIND_UNMAP;
}

void totals_count_command(void *state, const struct event *event) {
  struct totals *totals = state;
  const struct command *command = event->command;
  totals->submitted++;
  totals->matched += command->match == MATCH_FOUND;
  totals->unmatched += command->match == MATCH_MISSING;
  if (UNLIKELY(!totals->commands[event->outcome]++))
    totals->first_of[event->outcome] = keep_command(event);
  totals->launches[event->outcome] += command->kernel || command->kind == GTAP_KIND_COMMAND_BUFFER;
  struct process_totals *process = &totals->processes[event->source->process->number];
  if (event->outcome == OUTCOME_UNFINISHED)
    count_unfinished(process, event);
  if (event->outcome == OUTCOME_BAD_TIMESTAMPS && command_is_work(command))
    process->is_partial = true;
  if (event->outcome != OUTCOME_TIMED)
    return;
  totals->misfits += event->misfit;
  if (UNLIKELY(totals->grouping == BY_LINE))
    totals->current_line = lines_line_of(totals->lines, event);
  struct row *row = add_commands(totals, event->source, command, 1, event_ns(event));
  totals->current_line = NULL;
  durations_add(&row->durations, event_ns(event));
  if (UNLIKELY(row->variant_parts.count))
    durations_add(totals_variant_durations(totals, row, command), event_ns(event));
  if (command->reading_count) {
    counted_add(&row->counted, event);
    totals->counted++;
  }
  count_on_device(totals, event);
}

void totals_begin_commands(struct totals *totals) {
  totals->recent_commands = must(calloc(RECENT_COMMANDS, sizeof *totals->recent_commands));
}
