#include "analysis/totals/totals.h"

#include "analysis/totals/attribution.h"
#include "analysis/totals/reduced.h"
#include "merge/timeline.h"

#define PASS_ON(tally, member, ...)                                                                \
  ((tally)->beside ? (tally)->beside->member((tally)->beside->context, __VA_ARGS__) : (void)0)

struct tally {
  const struct visitor *beside;
  struct totals *totals;
  struct profile *profile;
  ARRAY(struct coverage *) unsettled;
  struct attribution attribution;
  /* The current source's call rows by function number, to spare a look-up for each call. */
  const struct source *cached_source;
  ARRAY(struct row *) cached_rows;
};

static struct row_key key_for(const struct totals *totals, const struct source *source,
                              const char *name) {
  enum grouping grouping = totals->grouping;
  return (struct row_key){.name = name,
                          .process = grouping == BY_PROCESS ? source->process : NULL,
                          .host = grouping == BY_HOST ? source->host : NULL,
                          .source = grouping == BY_SOURCE ? source : NULL};
}

static struct row *row_for(struct index *rows, const struct row_key *key) {
  return index_entry(rows, key, sizeof *key, sizeof(struct row));
}

struct row *totals_row(struct totals *totals, struct index *rows, const struct source *source,
                       const char *name) {
  struct row_key key = key_for(totals, source, name);
  key.backend = rows == &totals->calls ? source->collector : NULL;
  return row_for(rows, &key);
}

static struct process_totals *process_of(const struct tally *tally, const struct source *source) {
  return &tally->totals->processes[source->process->number];
}

static struct row *call_row(struct tally *tally, const struct source *source, uint32_t number) {
  size_t slot = MIN(number, source->api->functions.count);
  if (tally->cached_source != source) {
    tally->cached_source = source;
    tally->cached_rows.count = 0;
  }
  while (tally->cached_rows.count <= slot)
    APPEND(tally->cached_rows, NULL);
  struct row **cached = &tally->cached_rows.items[slot];
  if (!*cached)
    *cached = totals_row(tally->totals, &tally->totals->calls, source,
                         api_function(source->api, number)->name);
  return *cached;
}

void totals_add_failures(struct totals *totals, const struct call_event *first, uint64_t count) {
  struct failure_key key = {first->origin.source->api, first->function, first->status};
  struct failure *failure = index_entry(&totals->failures, &key, sizeof key, sizeof *failure);
  if (!failure->first.source || first->origin.start < failure->first.start)
    failure->first = first->origin;
  failure->count += count;
}

void totals_remember_if_late(struct process_totals *process, const struct call_event *event) {
  struct call_event *calls = process->last_calls;
  if (process->last_call_count == REMEMBERED) {
    if (event->origin.start < calls[0].origin.start)
      return;
    memmove(calls, calls + 1, --process->last_call_count * sizeof *calls);
  }
  size_t at = process->last_call_count++;
  for (; at && calls[at - 1].origin.start > event->origin.start; at--)
    calls[at] = calls[at - 1];
  calls[at] = *event;
}

static void count_call(void *context, const struct call_event *event) {
  struct tally *tally = context;
  PASS_ON(tally, call, event);
  struct row *row = call_row(tally, event->origin.source, event->number);
  durations_count(&row->durations, event->origin.duration);
  if (event->status) {
    row->errors++;
    totals_add_failures(tally->totals, event, 1);
  }
  if (event->origin.source->process->state != PROCESS_CLOSED)
    totals_remember_if_late(process_of(tally, event->origin.source), event);
}

static void count_call_run(void *context, const struct source *source, const struct call_run *run) {
  PASS_ON((struct tally *)context, call_run, source, run);
}

static void count_call_totals(void *context, const struct source *source, uint32_t number,
                              const struct durations *durations) {
  durations_absorb(&call_row(context, source, number)->durations, durations);
}

static void count_open_call(void *context, const struct call_event *event) {
  APPEND(process_of(context, event->origin.source)->open_calls, *event);
}

static void count_on_device(struct tally *tally, const struct command_event *command) {
  struct totals *totals = tally->totals;
  struct interval interval = {command->time.start, command->time.start + command->time.duration};
  totals->active.start = MIN(totals->active.start, interval.start);
  totals->active.end = MAX(totals->active.end, interval.end);
  if (!command->device)
    return;
  struct device_totals *device = &totals->devices[command->device->number];
  if (!device->commands++)
    APPEND(tally->unsettled, &device->busy);
  device->kernel_ns += command->kernel ? (uint64_t)command->time.duration : 0;
  coverage_add(&device->busy, interval);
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

static void count_configuration(struct row *row, const struct command_event *command,
                                uint64_t count, uint64_t total_ns) {
  struct configuration_key key = {command->device ? command->device->architecture : NULL,
                                  .resources = command->resources};
  memcpy(key.local, command->shape.local, sizeof key.local);
  FOR_EACH (known, row->configurations) {
    if (memcmp(&known->key, &key, sizeof key) == 0) {
      known->count += count;
      known->total_ns += total_ns;
      return;
    }
  }
  if (row->configurations.count < MOST_CONFIGURATIONS)
    APPEND(row->configurations, (struct configuration){key, count, total_ns});
}

static void count_site(struct totals *totals, const struct row *row,
                       const struct command_event *command) {
  struct site_key key = {row->key.name, command->stack};
  struct site *site = index_entry(&totals->sites, &key, sizeof key, sizeof *site);
  site->count++;
  site->total_ns += (uint64_t)command->time.duration;
}

struct row *totals_take_command(struct totals *totals, const struct command_event *command,
                                uint64_t count, uint64_t total_ns) {
  struct row_key key =
      key_for(totals, command->source,
              command->kernel ? command->kernel : command_kind_names[command->kind]);
  struct index *rows =
      gtap_is_transfer(command->kind) ? &totals->transfers : &totals->other_commands;
  if (totals->grouping == BY_DEVICE)
    key.device = command->device;
  if (totals->grouping == BY_SOURCE)
    key.queue = command->queue;
  if (command->kernel) {
    rows = &totals->kernels;
    key.backend = command->source->collector;
    key.device_name = command->device ? command->device->name : NULL;
    if (totals->grouping == BY_SHAPE || totals->grouping == BY_SOURCE)
      key.shape = command->shape;
  }
  struct row *row = row_for(rows, &key);
  row->kind = command->kind;
  count_resources(row, &command->resources);
  if (command->kernel)
    count_configuration(row, command, count, total_ns);
  if (command->bytes == GTAP_UNKNOWN)
    row->bytes_unknown = true;
  else
    row->bytes += command->bytes;
  return row;
}

static void count_unfinished(struct tally *tally, const struct command_event *command) {
  struct process_totals *process = process_of(tally, command->source);
  if (process->unfinished_kept < REMEMBERED)
    process->unfinished[process->unfinished_kept++] = *command;
  process->unfinished_count++;
  process->unfinished_work += command->kind != GTAP_KIND_MARKER &&
                              command->kind != GTAP_KIND_BARRIER &&
                              command->kind != GTAP_KIND_UNMAP && command->kind != GTAP_KIND_OTHER;
}

static void count_command(void *context, const struct command_event *command) {
  struct tally *tally = context;
  PASS_ON(tally, command, command);
  struct totals *totals = tally->totals;
  totals->submitted++;
  totals->matched += command->match == MATCH_FOUND;
  totals->unmatched += command->match == MATCH_MISSING;
  if (!totals->commands[command->outcome]++)
    totals->first_of[command->outcome] = *command;
  totals->launches[command->outcome] +=
      command->kernel || command->kind == GTAP_KIND_COMMAND_BUFFER;
  if (command->outcome == OUTCOME_UNFINISHED)
    count_unfinished(tally, command);
  if (command->outcome != OUTCOME_TIMED)
    return;
  totals->misfits += command->time.misfit;
  struct row *row = totals_take_command(totals, command, 1, (uint64_t)command->time.duration);
  durations_add(&row->durations, (uint64_t)command->time.duration);
  if (command->stack)
    count_site(totals, row, command);
  if (command->readings) {
    counted_add(&row->counted, command);
    totals->counted++;
  }
  count_on_device(tally, command);
  attribution_add_command(&tally->attribution, command);
}

static const char *intern_slice(struct tally *tally, struct slice text) {
  return text.bytes ? intern_bytes(&tally->profile->strings, text.bytes, text.length) : NULL;
}

void totals_add_builds(struct totals *totals, const struct build *builds) {
  struct build *build =
      index_entry(&totals->builds, &builds->key, sizeof builds->key, sizeof *build);
  if (!build->first.source || builds->first.start < build->first.start)
    build->first = builds->first;
  build->count += builds->count;
  build->total_ns += builds->total_ns;
}

static void count_build(void *context, const struct build_event *event) {
  struct tally *tally = context;
  PASS_ON(tally, build, event);
  struct build_key key = {event->origin.source->api, event->function, event->status,
                          intern_slice(tally, event->options), intern_slice(tally, event->log)};
  totals_add_builds(tally->totals, &(struct build){key, 1, event->origin.duration, event->origin});
}

static void count_allocation(void *context, const struct allocation_event *event) {
  PASS_ON((struct tally *)context, allocation, event);
  struct process_totals *process = process_of(context, event->origin.source);
  if (event->in_use == GTAP_UNKNOWN || event->bytes == GTAP_UNKNOWN)
    return;
  /* What a release frees may have been allocated before recording began. */
  uint64_t higher = event->in_use + (event->freed ? event->bytes : 0);
  process->peak_bytes[event->space] = MAX(process->peak_bytes[event->space], higher);
  if (event->freed || event->handle == GTAP_UNKNOWN)
    return;
  process->allocations++;
  process->allocated_bytes += event->bytes;
}

static void count_range(void *context, const struct range_event *event) {
  struct tally *tally = context;
  PASS_ON(tally, range, event);
  struct row *row = totals_row(tally->totals, &tally->totals->ranges, event->origin.source,
                               or_unknown(intern_slice(tally, event->name)));
  durations_add(&row->durations, event->origin.duration);
  if (!event->is_mark)
    attribution_add_range(&tally->attribution, event, &row->device_ns);
}

static void settle(void *context, int64_t time) {
  struct tally *tally = context;
  attribution_settle(&tally->attribution, time);
  FOR_EACH (busy, tally->unsettled)
    coverage_settle(*busy, time);
  if (time == INT64_MAX)
    tally->unsettled.count = 0;
}

static void settle_process(void *context, const struct process *process, int64_t time) {
  PASS_ON((struct tally *)context, process_settled, process, time);
}

/* The sort is not stable, but rows are added in an order that depends on the data alone. */
static int compare_rows(const void *left, const void *right) {
  const struct row *a = *(struct row *const *)left;
  const struct row *b = *(struct row *const *)right;
  int by_total = COMPARE(b->durations.total, a->durations.total);
  return by_total ? by_total : strcmp(a->key.name, b->key.name);
}

static int compare_configurations(const void *left, const void *right) {
  return COMPARE(((const struct configuration *)right)->total_ns,
                 ((const struct configuration *)left)->total_ns);
}

static int compare_sites(const void *left, const void *right) {
  return COMPARE((*(struct site *const *)right)->total_ns, (*(struct site *const *)left)->total_ns);
}

static int compare_failures(const void *left, const void *right) {
  return COMPARE((*(struct failure *const *)left)->first.start,
                 (*(struct failure *const *)right)->first.start);
}

static int compare_builds(const void *left, const void *right) {
  return COMPARE((*(struct build *const *)left)->first.start,
                 (*(struct build *const *)right)->first.start);
}

static void count_from_headers(struct totals *totals, const struct source *source) {
  totals->filtered += source->header.filtered_commands;
  totals->overwritten += source->header.overwritten_commands;
  totals->overwritten_records += source->header.overwritten_records;
  totals->dropped_records += source->header.dropped_records;
  FOR_EACH (chunk, source->chunks) {
    struct tick_scale scale = timeline_scale(chunk);
    int64_t latest = timeline_time(&scale, chunk->header.latest);
    totals->latest = MAX(totals->latest, latest);
  }
}

void totals_compute(struct totals *totals, struct profile *profile, enum grouping grouping) {
  totals_compute_beside(totals, profile, grouping, NULL);
}

void totals_compute_beside(struct totals *totals, struct profile *profile, enum grouping grouping,
                           const struct visitor *beside) {
  *totals = (struct totals){
      .grouping = grouping,
      .processes = must(calloc(profile->processes.entries.count + 1, sizeof *totals->processes)),
      .devices = must(calloc(profile->devices.entries.count + 1, sizeof *totals->devices)),
      .active = {INT64_MAX, INT64_MIN},
  };
  struct tally tally = {.beside = beside, .totals = totals, .profile = profile};
  walk_profile(profile, &(struct visitor){&tally, count_call, count_open_call, count_command,
                                          count_build, count_allocation, count_range, settle,
                                          settle_process, count_call_run, count_call_totals});
  free(tally.unsettled.items);
  attribution_free(&tally.attribution);
  free(tally.cached_rows.items);
  FOR_EACH (source, profile->sources) {
    count_from_headers(totals, *source);
    if ((*source)->process && (*source)->header.flags & GTAP_HEADER_REDUCED)
      reduced_read(totals, profile, *source);
  }
  SORT(totals->kernels.entries, compare_rows);
  FOR_EACH (row, totals->kernels.entries)
    SORT(((struct row *)*row)->configurations, compare_configurations);
  SORT(totals->sites.entries, compare_sites);
  SORT(totals->transfers.entries, compare_rows);
  SORT(totals->other_commands.entries, compare_rows);
  SORT(totals->calls.entries, compare_rows);
  SORT(totals->ranges.entries, compare_rows);
  SORT(totals->failures.entries, compare_failures);
  SORT(totals->builds.entries, compare_builds);
}

static void free_rows(struct index *rows) {
  FOR_EACH (entry, rows->entries) {
    struct row *row = *entry;
    durations_free(&row->durations);
    free(row->configurations.items);
    free(row->counted.totals.items);
  }
  index_free(rows);
}

void totals_free(struct totals *totals, const struct profile *profile) {
  free_rows(&totals->kernels);
  free_rows(&totals->transfers);
  free_rows(&totals->other_commands);
  free_rows(&totals->calls);
  free_rows(&totals->ranges);
  index_free(&totals->sites);
  index_free(&totals->failures);
  index_free(&totals->builds);
  for (size_t at = 0; at < profile->processes.entries.count; at++)
    free(totals->processes[at].open_calls.items);
  free(totals->processes);
  free(totals->devices);
}

uint64_t totals_active_ns(const struct totals *totals) {
  return totals->commands[OUTCOME_TIMED]
             ? (uint64_t)totals->active.end - (uint64_t)totals->active.start
             : 0;
}

uint64_t totals_mean_busy_ns(const struct totals *totals, const struct profile *profile) {
  uint64_t busy = 0;
  uint64_t used = 0;
  for (size_t at = 0; at < profile->devices.entries.count; at++) {
    if (totals->devices[at].busy.covered == GTAP_UNKNOWN)
      return GTAP_UNKNOWN;
    busy += totals->devices[at].busy.covered;
    used += totals->devices[at].commands != 0;
  }
  return used ? busy / used : GTAP_UNKNOWN;
}
