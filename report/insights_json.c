#include "base/kernel_kinds.h"
#include "report/insights.h"

#include "merge/limits.h"
#include "merge/stacks.h"
#include "report/answer.h"
#include "report/lines.h"

static const char *const part_keys[PART_COUNT] = {"compute_ns", "communication_ns", "transfers_ns",
                                                  "idle_ns", "not_recorded_ns"};

static void write_time(struct json *json, const struct summary *summary) {
  const struct time_split *time = &summary->analysis.timing.split;
  const struct answer *answer = &summary->answer;
  if (!time->processes) {
    json_string(json, "time", NULL);
    return;
  }
  json_open(json, "time", '{');
  json_unsigned(json, "wall_ns", time->wall_ns);
  for (size_t part = 0; part < PART_COUNT; part++)
    json_unsigned(json, part == WORK_COMPUTE ? "kernels_ns" : part_keys[part], time->parts[part]);
  json_unsigned(json, "between_runs_ns", time->between_runs_ns);
  json_unsigned(json, "communication_overlapped_ns", time->overlapped_communication_ns);
  json_unsigned(json, "builds_ns", time->builds_ns);
  json_unsigned(json, "start_up_ns",
                answer->graph ? whole_ns(answer->phase_ns[PHASE_START_UP]) : GTAP_UNKNOWN);
  json_unsigned(json, "compiling_ns",
                answer->graph ? whole_ns(answer->compiling_ns) : GTAP_UNKNOWN);
  json_unsigned(json, "host_waiting_ns", time->host_waiting_ns);
  json_unsigned(json, "idle_without_calls_ns", time->idle_without_calls_ns);
  json_close(json, '}');
}

static void write_change(struct json *json, const struct step_change *change) {
  if (!change->number) {
    json_string(json, "change", NULL);
    return;
  }
  json_open(json, "change", '{');
  json_unsigned(json, "number", change->number);
  json_signed(json, "start_ns", change->start);
  json_unsigned(json, "before_ns", change->before_ns);
  json_unsigned(json, "after_ns", change->after_ns);
  json_unsigned(json, "steps_before", change->steps_before);
  json_unsigned(json, "steps_after", change->steps_after);
  json_bool(json, "gradual", change->is_gradual);
  json_close(json, '}');
}

static void write_steps(struct json *json, const struct analysis *analysis) {
  const struct steps *steps = analysis->timing.steps;
  if (!steps) {
    json_string(json, "steps", NULL);
    return;
  }
  OWNED char *source = describe_steps(steps);
  json_open(json, "steps", '{');
  json_string(json, "source", source);
  json_unsigned(json, "process", analysis->timing.steps_of->number);
  json_unsigned(json, "commands", steps->range ? GTAP_UNKNOWN : steps->period.length);
  json_unsigned(json, "count", steps->count);
  json_unsigned(json, "warm_up", steps->warm_up);
  json_signed(json, "steady_start_ns", steps->steady.start);
  json_signed(json, "steady_end_ns", steps->steady.end);
  write_change(json, &steps->change);
  json_unsigned(json, "median_ns", steps->median_ns);
  for (size_t part = 0; part < PART_COUNT; part++)
    json_unsigned(json, part_keys[part], steps->mean_parts[part]);
  json_open(json, "slow", '[');
  for (const struct step *step = steps->slow; step < steps->slow + steps->slow_count; step++) {
    json_open(json, NULL, '{');
    json_unsigned(json, "number", step->number);
    json_signed(json, "start_ns", step->start);
    json_unsigned(json, "duration_ns", step->ns);
    json_string(json, "cause", step_cause(steps, step));
    json_close(json, '}');
  }
  json_close(json, ']');
  json_close(json, '}');
}

static void write_stack(struct json *json, const struct stack *stack) {
  json_open(json, "stack", '[');
  for (size_t at = stack->own; at < stack->frames.count; at++) {
    const struct frame *frame = &stack->frames.items[at];
    json_open(json, NULL, '{');
    json_string(json, "function", frame->function);
    json_string(json, "file", frame->file);
    json_unsigned(json, "line", frame->file ? frame->line : GTAP_UNKNOWN);
    json_string(json, "library", frame->library);
    json_unsigned(json, "offset", frame->offset);
    json_close(json, '}');
  }
  json_close(json, ']');
}

static void write_site_objects(struct json *json, const struct summary *summary) {
  size_t count = has_whole_stacks(summary->profile) ? summary->totals->sites.entries.count : 0;
  size_t shown = MIN(count, MOST_SITES);
  limits_pass(summary->profile, LIMIT_SITES, count - shown);
  json_open(json, "sites", '[');
  for (size_t at = 0; at < shown; at++) {
    const struct site *site = summary->totals->sites.entries.items[at];
    OWNED char *place = describe_site(summary->profile, site->key.stack);
    json_open(json, NULL, '{');
    json_string(json, "name", site->key.name);
    json_unsigned(json, "count", site->count);
    json_unsigned(json, "total_ns", site->total_ns);
    json_string(json, "site", place);
    write_stack(json, stack_resolve(summary->profile, site->key.stack));
    json_close(json, '}');
  }
  json_close(json, ']');
}

void json_insights(struct json *json, const struct summary *summary) {
  write_time(json, summary);
  write_steps(json, &summary->analysis);
  json_strings(json, "triage", &summary->hangs);
  json_lines(json, summary);
  write_site_objects(json, summary);
  json_bool(json, "serialised", summary->whole->counted);
  json_answer(json, summary);
}

static void write_occupancy(struct json *json, const struct row *row,
                            const struct configuration *configuration) {
  static const char *const limiters[LIMITER_COUNT] = {"group_size", "registers", "scalar_registers",
                                                      "shared_memory"};
  struct occupancy occupancy = occupancy_in_row(row, configuration);
  bool known = !occupancy.unknown;
  json_open(json, NULL, '{');
  json_sizes(json, "local_size", configuration->key.local);
  json_unsigned(json, "count", configuration->count);
  json_unsigned(json, "total_ns", configuration->total_ns);
  json_resources(json, &configuration->key.resources);
  json_string(json, "unknown", occupancy.unknown);
  json_ratio(json, "share", (double)occupancy.waves, known ? occupancy.most_waves : 0);
  json_unsigned(json, "waves", known ? occupancy.waves : GTAP_UNKNOWN);
  json_unsigned(json, "most_waves", known ? occupancy.most_waves : GTAP_UNKNOWN);
  json_string(json, "limited_by", known ? occupancy.limited_by : NULL);
  json_open(json, "allowed", '{');
  for (size_t at = 0; at < LIMITER_COUNT; at++)
    json_unsigned(json, limiters[at], known ? occupancy.allowed[at] : GTAP_UNKNOWN);
  json_close(json, '}');
  json_string(json, "advice", known && *occupancy.advice ? occupancy.advice : NULL);
  json_string(json, "by_design", occupancy.by_design);
  json_close(json, '}');
}

static void write_counters(struct json *json, const struct counted *counted) {
  struct achieved achieved = counted_achieved(counted);
  json_open(json, "counters", '{');
  json_unsigned(json, "launches", counted->launches);
  json_open(json, "values", '[');
  FOR_EACH (total, counted->totals) {
    json_open(json, NULL, '{');
    json_string(json, "name", total->counter->name);
    json_string(json, "unit", total->counter->unit);
    json_real(json, "mean", counter_mean(total));
    json_close(json, '}');
  }
  json_close(json, ']');
  json_real(json, "bytes_per_second", achieved.bytes_per_second);
  json_real(json, "achieved_occupancy", achieved.occupancy);
  json_real(json, "memory_busy", achieved.memory_busy);
  json_real(json, "compute_busy", achieved.compute_busy);
  json_string(json, "bound", achieved.bound);
  json_close(json, '}');
}

void json_kernel_analysis(struct json *json, const struct row *row) {
  json_bool(json, "communication", is_communication(row->key.name));
  json_open(json, "occupancy", '[');
  FOR_EACH (configuration, row->configurations)
    write_occupancy(json, row, configuration);
  json_close(json, ']');
  if (row->counted.launches)
    write_counters(json, &row->counted);
  else
    json_string(json, "counters", NULL);
}
