/* The summary for scripts. Fields are only ever added: docs/reports.md lists them. */
#include "analysis/counts.h"
#include "analysis/describe.h"
#include "merge/limits.h"
#include "report/clocks_json.h"
#include "report/collectives.h"
#include "report/insights.h"
#include "report/json_group.h"
#include "report/lines.h"
#include "report/statistics.h"

enum { SCHEMA = 1 };

struct document {
  struct json json;
  const struct profile *profile;
  const struct totals *totals;
  const struct analysis *analysis;
};

/* Writes an array with an object for each entry. */
static void write_objects(struct document *document, const char *key, const struct index *index,
                          void (*write_members)(struct document *, const void *)) {
  json_open(&document->json, key, '[');
  FOR_EACH (entry, index->entries) {
    json_open(&document->json, NULL, '{');
    write_members(document, *entry);
    json_close(&document->json, '}');
  }
  json_close(&document->json, ']');
}

static void write_memory(struct json *json, const struct memory_totals *memory) {
  json_unsigned(json, "allocations", memory->allocations);
  json_unsigned(json, "allocated_bytes", memory->allocated_bytes);
  json_unsigned(json, "uploads_at_creation", memory->uploads);
  json_unsigned(json, "uploaded_bytes", memory->uploaded_bytes);
  json_unsigned(json, "largest_pool_bytes",
                memory->largest_pool_bytes ? memory->largest_pool_bytes : GTAP_UNKNOWN);
  json_open(json, "peak_bytes", '{');
  for (size_t space = 0; space < GTAP_SPACE_COUNT; space++)
    json_unsigned(json, memory_space_names[space], memory->peak_bytes[space]);
  json_close(json, '}');
  json_open(json, "device_peaks", '[');
  FOR_EACH (entry, memory->device_peaks.entries) {
    const struct device_peak *peak = *entry;
    json_open(json, NULL, '{');
    json_unsigned(json, "device_id", peak->device->number);
    json_unsigned(json, "bytes", peak->bytes);
    json_close(json, '}');
  }
  json_close(json, ']');
}

static void write_process(struct document *document, const void *entry) {
  static const char *const states[] = {
      [STATE_CLOSED] = "closed", [STATE_RUNNING] = "running", [STATE_UNCLOSED] = "unclosed"};
  static const char *const lives[] = {[LIFE_OVER] = "ended",
                                      [LIFE_RUNNING] = "running",
                                      [LIFE_HIDDEN] = "unknown",
                                      [LIFE_IN_OTHER_CONTAINER] = "unknown",
                                      [LIFE_ON_OTHER_HOST] = "unknown"};
  struct json *json = &document->json;
  const struct process *process = entry;
  const struct process_totals *totals = &document->analysis->whole.processes[process->number];
  struct strings collectors = {0};
  FOR_EACH (source, process->sources) {
    FOR_EACH (note, (*source)->notes)
      if (strcmp(note->name, GTAP_NOTE_PART) == 0)
        strings_add(&collectors, note->text);
    const char *without_parts = (*source)->runtime->without_parts;
    if (!source_has_note(*source, GTAP_NOTE_PART, NULL))
      strings_add(&collectors, without_parts ? without_parts : (*source)->collector);
  }
  strings_sort(&collectors);
  json_process_identity(json, process);
  json_strings(json, "argv", &process->latest->arguments);
  json_string(json, "life", lives[process->latest->life]);
  json_string(json, "state", states[process->state]);
  json_strings(json, "collectors", &collectors);
  json_string(json, "run", process->latest->run);
  json_bool(json, "totals_only", process->latest->header.flags & GTAP_HEADER_REDUCED);
  json_open(json, "thread_names", '{');
  FOR_EACH (source, process->sources)
    FOR_EACH (named, (*source)->thread_names)
      json_string(json, as_plain(named->thread).text, named->name);
  json_close(json, '}');
  write_memory(json, &totals->memory);
  struct strings missing = missing_names(document->analysis->timing.missing[process->number]);
  json_strings(json, "missing", &missing);
  strings_free(&missing);
  strings_free(&collectors);
}

static void write_host(struct document *document, const void *entry) {
  const struct machine *machine = entry;
  json_string(&document->json, "name", machine->host);
  json_unsigned(&document->json, "clock_error_ns", machine->wall_error_ns);
  json_signed(&document->json, "offset_ns", machine->correction_ns);
}

static void write_platform(struct document *document, const void *entry) {
  const struct platform *platform = entry;
  json_string(&document->json, "name", platform->name);
  json_string(&document->json, "backend", platform->backend);
  json_string(&document->json, "vendor", platform->vendor);
  json_string(&document->json, "version", platform->version);
}

static void write_device(struct document *document, const void *entry) {
  struct json *json = &document->json;
  const struct device *device = entry;
  const struct device_totals *use = &document->analysis->whole.devices[device->number];
  json_unsigned(json, "id", device->number);
  json_string(json, "name", device->name);
  json_string(json, "host", device->host);
  json_string(json, "platform", device->platform ? device->platform->name : NULL);
  json_string(json, "type", device->type);
  json_string(json, "architecture", device->architecture);
  json_string(json, "vendor", device->vendor);
  json_string(json, "driver", device->driver);
  json_string(json, "uuid", device->uuid);
  json_string(json, "pci_address", device->pci_address);
  json_unsigned(json, "compute_units", device->compute_units);
  json_unsigned(json, "memory_bytes", device->memory);
  json_unsigned(json, "process_peak_bytes",
                use->process_peak_bytes ? use->process_peak_bytes : GTAP_UNKNOWN);
  json_unsigned(json, "commands", use->commands);
  json_unsigned(json, "busy_ns", use->busy.ns);
  json_ratio(json, "busy_share", (double)use->busy.ns,
             totals_watched_ns(&document->analysis->whole, use));
  json_clocks(json, &document->analysis->clocks.devices[device->number]);
}

static void write_group_and_statistics(struct document *document, const struct row *row) {
  struct json *json = &document->json;
  json_group(json, &row->key);
  if (document->totals->grouping == BY_LINE && row->subject == OF_COMMANDS)
    json_line_place(json, row->key.line);
  for (enum statistic statistic = 0; statistic < STAT_END; statistic++) {
    struct value value = statistic_value(row, statistic);
    if (statistic_specs[statistic].name && value.type != VALUE_ABSENT)
      json_value(json, statistic_specs[statistic].name, &value);
  }
}

static void write_variant(struct json *json, const struct variant *variant,
                          const struct durations *durations) {
  json_open(json, NULL, '{');
  json_string(json, "label", variant->label);
  json_unsigned(json, "count", durations->count);
  json_unsigned(json, "total_ns", durations->total);
  json_unsigned(json, "median_ns", durations_percentile(durations, 50));
  json_close(json, '}');
}

static void write_variants(struct json *json, const struct row *row) {
  json_open(json, "variants", '[');
  if (row->variant && !row->variant_parts.count)
    write_variant(json, row->variant, &row->durations);
  FOR_EACH (part, row->variant_parts)
    write_variant(json, (*part)->key.variant, &(*part)->durations);
  json_close(json, ']');
}

static void write_kernel(struct document *document, const void *entry) {
  struct json *json = &document->json;
  const struct row *row = entry;
  json_string(json, "name", row->key.name);
  json_string(json, "backend", row->key.backend);
  json_string(json, "device", row->key.device_name);
  if (document->totals->grouping == BY_SHAPE) {
    json_sizes(json, "global_size", row->key.shape.global);
    json_sizes(json, "local_size", row->key.shape.local);
  }
  write_group_and_statistics(document, row);
  json_resources(json, &row->resources);
  write_variants(json, row);
  json_kernel_analysis(json, row);
}

static void write_range(struct document *document, const void *entry) {
  json_string(&document->json, "name", ((const struct row *)entry)->key.name);
  write_group_and_statistics(document, entry);
}

static void write_modules(struct json *json, const struct summary *summary) {
  json_open(json, "modules", '[');
  FOR_EACH (source, summary->profile->sources) {
    if (summary->is_for_page)
      break;
    FOR_EACH (module, (*source)->modules) {
      json_open(json, NULL, '{');
      json_unsigned(json, "pid", (*source)->header.pid);
      json_unsigned(json, "device_id", module->device ? module->device->number : GTAP_UNKNOWN);
      json_string(json, "origin", module->origin);
      json_unsigned(json, "bytes", module->bytes);
      json_close(json, '}');
    }
  }
  json_close(json, ']');
}

static void write_command_kind(struct document *document, const void *entry) {
  const struct row *row = entry;
  json_string(&document->json, "kind", row->key.name);
  write_group_and_statistics(document, row);
}

static void write_call(struct document *document, const void *entry) {
  const struct row *row = entry;
  json_string(&document->json, "name", row->key.name);
  json_string(&document->json, "backend", row->key.backend);
  write_group_and_statistics(document, row);
}

static void write_failure(struct document *document, const void *entry) {
  const struct failure *failure = entry;
  OWNED char *status = describe_status(failure->key.api, failure->key.status);
  json_string(&document->json, "call", failure->key.function->name);
  json_string(&document->json, "status", status);
  json_unsigned(&document->json, "count", failure->count);
  json_signed(&document->json, "first_ns", failure->first.start);
}

static void write_build(struct document *document, const void *entry) {
  struct json *json = &document->json;
  const struct build *build = entry;
  OWNED char *status = describe_status(build->key.api, build->key.status);
  json_string(json, "call", build->key.function->name);
  json_string(json, "options", build->key.options);
  json_string(json, "status", status);
  json_unsigned(json, "count", build->count);
  json_unsigned(json, "total_ns", build->total_ns);
  json_string(json, "log", build->key.log);
}

static void write_commands(struct json *json, const struct totals *totals) {
  json_open(json, "commands", '{');
  json_unsigned(json, "submitted", totals->submitted);
  for (size_t outcome = 0; outcome < OUTCOME_COUNT; outcome++)
    json_unsigned(json, outcome_names[outcome], totals->commands[outcome]);
  json_unsigned(json, "misfit", totals->misfits);
  json_unsigned(json, "matched", totals->matched);
  json_unsigned(json, "unmatched", totals->unmatched);
  json_unsigned(json, "filtered", totals->filtered_is_partial ? GTAP_UNKNOWN : totals->filtered);
  json_unsigned(json, "overwritten", totals->overwritten);
  json_close(json, '}');
}

static void write_counts(struct json *json, const struct analysis *analysis) {
  struct run_counts counts = run_counts_of(analysis);
  json_open(json, "counts", '{');
  json_unsigned(json, "launches", counts.launches);
  json_unsigned(json, "bytes", counts.bytes);
  json_unsigned(json, "waits", counts.waits);
  json_close(json, '}');
}

static void write_launches(struct json *json, const struct profile *profile) {
  json_open(json, "launches", '[');
  FOR_EACH (source, profile->sources) {
    FOR_EACH (ending, (*source)->endings) {
      if (ending->orphan)
        continue;
      json_open(json, NULL, '{');
      json_string(json, "run", (*source)->run);
      json_strings(json, "argv", &(*source)->arguments);
      json_unsigned(json, "status", ending->status);
      json_unsigned(json, "signal", ending->signal);
      json_unsigned(json, "wall_ns", ending->wall_ns);
      json_close(json, '}');
    }
  }
  json_close(json, ']');
}

static void write_diagnosis_objects(struct json *json, const struct diagnoses *diagnoses) {
  json_open(json, "diagnoses", '[');
  FOR_EACH (diagnosis, *diagnoses) {
    json_open(json, NULL, '{');
    json_string(json, "code", diagnosis->code);
    json_string(json, "message", diagnosis->message);
    json_strings(json, "evidence", &diagnosis->evidence);
    json_string(json, "remedy", diagnosis->remedy);
    json_close(json, '}');
  }
  json_close(json, ']');
}

static void write_limits_passed(struct json *json, const struct profile *profile) {
  json_open(json, "limits_passed", '[');
  for (enum limit limit = 0; limit < LIMIT_COUNT; limit++) {
    struct passed_limit passed = limits_account(profile, limit);
    OWNED char *message = limits_describe(profile, limit);
    if (!passed.count)
      continue;
    json_open(json, NULL, '{');
    json_string(json, "name", passed.name);
    json_unsigned(json, "limit", passed.most);
    json_unsigned(json, "count", passed.count);
    json_string(json, "message", message);
    json_close(json, '}');
  }
  json_close(json, ']');
}

void write_json(FILE *out, const struct summary *summary) {
  const struct profile *profile = summary->profile;
  const struct totals *totals = summary->totals;
  struct document document = {
      {.out = out, .expanded_depth = 2}, profile, totals, &summary->analysis};
  struct json *json = &document.json;
  json_open(json, NULL, '{');
  json_unsigned(json, "schema", SCHEMA);
  json_strings(json, "runs", &profile->runs);
  write_launches(json, profile);
  json_string(json, "block", profile_block_title(profile));
  struct strings local_settings = describe_local_settings(profile);
  json_strings(json, "local_settings", &local_settings);
  strings_free(&local_settings);
  json_unsigned(json, "start_unix_ns",
                profile->sources.count ? profile->origin_wall_ns : GTAP_UNKNOWN);
  json_signed(json, "span_ns", totals->latest);
  json_unsigned(json, "active_ns", summary->whole->active_ns);
  write_objects(&document, "hosts", &profile->machines, write_host);
  write_objects(&document, "processes", &profile->processes, write_process);
  write_objects(&document, "platforms", &profile->platforms, write_platform);
  write_objects(&document, "devices", &profile->devices, write_device);
  write_objects(&document, "kernels", &totals->kernels, write_kernel);
  write_objects(&document, "transfers", &totals->transfers, write_command_kind);
  write_objects(&document, "other_commands", &totals->other_commands, write_command_kind);
  write_objects(&document, "calls", &totals->calls, write_call);
  write_objects(&document, "errors", &totals->failures, write_failure);
  write_objects(&document, "builds", &totals->builds, write_build);
  write_objects(&document, "ranges", &totals->ranges, write_range);
  json_collectives(json, summary);
  write_modules(json, summary);
  write_commands(json, totals);
  write_counts(json, &summary->analysis);
  json_unsigned(json, "dropped_records", totals->dropped_records);
  json_unsigned(json, "overwritten_records", totals->overwritten_records);
  write_diagnosis_objects(json, &summary->diagnoses);
  json_insights(json, summary);
  write_limits_passed(json, profile); /* last, since writing can pass one */
  json_close(json, '}');
}
