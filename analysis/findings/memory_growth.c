/* The finding that device memory grows. The run is cut into parts, and only the least that was held
 * in each counts, so that what a step frees again is not seen. */
#include "analysis/findings/detector.h"
#include "merge/own_lines.h"

enum {
  MOST_PARTS = 32,
  FEWEST_RISES = 5,
  FEWEST_KERNELS = 16, /* where there are no steps */
  LEAST_BYTES = 1 << 20,
  /* With less than this in a step, as for a list of losses, the total must be larger. */
  LEAST_BYTES_IN_STEP = 16 << 10,
  LEAST_BYTES_IF_SLOW = 16 << 20,
};

/* The steady state. Without steps, each launch from the first kernel to the last is a turn. */
struct parts {
  const struct steps *steps; /* may be NULL */
  struct command_span launches;
  uint64_t turns;
  size_t count;
};

struct memory_rise {
  const struct held_memory *pool;
  size_t first_part;
  uint64_t from; /* bytes in that part, and in the last */
  uint64_t to;
};

static uint64_t turn_of(const struct parts *parts, size_t part) {
  return part * parts->turns / parts->count;
}

static uint64_t lowest_in_turns(const struct parts *parts, const struct memory_curve *curve,
                                uint64_t from, uint64_t to) {
  double length = (double)(parts->launches.end - parts->launches.first) / (double)parts->turns;
  return memory_curve_lowest(curve, parts->launches.first + (uint64_t)((double)from * length),
                             parts->launches.first + (uint64_t)((double)to * length));
}

static uint64_t lowest_in(const struct parts *parts, const struct memory_curve *curve,
                          size_t part) {
  return lowest_in_turns(parts, curve, turn_of(parts, part), turn_of(parts, part + 1));
}

/* For each turn. `kept` never falls. */
static double rate_of(const struct parts *parts, const uint64_t *kept, size_t from, size_t to) {
  return (double)(kept[to] - kept[from]) / (double)(turn_of(parts, to) - turn_of(parts, from));
}

/* An allocator may take memory in pieces that last for several parts. It has levelled off once it
 * has gone without for longer than ever before. */
static bool rises_to_the_end(const uint64_t *kept, size_t first, size_t last) {
  size_t rises = 0;
  size_t flat = 0;
  size_t longest_flat = 0;
  uint64_t largest_later_rise = 0;
  for (size_t at = first + 1; at <= last; at++) {
    uint64_t rise = kept[at] - kept[at - 1];
    rises += rise > 0;
    longest_flat = rise ? MAX(longest_flat, flat) : longest_flat;
    flat = rise ? 0 : flat + 1;
    largest_later_rise = at > first + 1 ? MAX(largest_later_rise, rise) : 0;
  }
  uint64_t first_rise = kept[first + 1] - kept[first];
  return rises >= FEWEST_RISES && flat <= longest_flat && first_rise &&
         first_rise / 2 <= largest_later_rise;
}

static bool is_even(const struct parts *parts, const uint64_t *kept, size_t first, size_t last) {
  double mean = rate_of(parts, kept, first, last);
  for (size_t quarter = 0; quarter < 4; quarter++)
    if (2 * rate_of(parts, kept, first + (last - first) * quarter / 4,
                    first + (last - first) * (quarter + 1) / 4) <
        mean)
      return false;
  return true;
}

/* Growth may begin late, but must take half of the run. */
static struct memory_rise growth_of(const struct parts *parts, const struct held_memory *pool) {
  size_t last = parts->count - 1;
  uint64_t lowest[MOST_PARTS];
  uint64_t kept[MOST_PARTS]; /* from that part to the end */
  for (size_t at = parts->count; at--;) {
    lowest[at] = lowest_in(parts, &pool->curve, at);
    kept[at] = at == last ? lowest[at] : MIN(lowest[at], kept[at + 1]);
  }
  /* A cache grows ever more slowly as it fills. */
  if (2 * rate_of(parts, kept, last - last / 4, last) < rate_of(parts, kept, last / 8 + 1, last))
    return (struct memory_rise){0};
  uint64_t most_freed = 0; /* of what had stayed for a whole part */
  for (size_t first = 0; first <= last / 2 && first + FEWEST_RISES <= last; first++) {
    most_freed = MAX(most_freed, lowest[first] - kept[first]);
    if (most_freed <= (kept[last] - kept[first]) / 4 && rises_to_the_end(kept, first, last) &&
        is_even(parts, kept, first, last))
      return (struct memory_rise){pool, first, kept[first], kept[last]};
  }
  return (struct memory_rise){0};
}

/* The line that adds most. NULL if that is no known one, or if it has under a third. */
static const struct line_memory *main_line(const struct parts *parts,
                                           const struct memory_rise *growth, uint64_t *added) {
  const struct line_memory *most = NULL;
  *added = (growth->to - growth->from) / 3;
  FOR_EACH (entry, growth->pool->lines.entries) {
    const struct line_memory *each = *entry;
    uint64_t from = lowest_in(parts, &each->curve, growth->first_part);
    uint64_t to = lowest_in(parts, &each->curve, parts->count - 1);
    if (to > from && to - from >= *added) {
      most = each;
      *added = to - from;
    }
  }
  return most && most->line ? most : NULL;
}

static void show_line(const struct parts *parts, const struct memory_rise *growth,
                      struct finding *finding) {
  uint64_t added = 0;
  uint64_t all = growth->to - growth->from;
  const struct line_memory *most = main_line(parts, growth, &added);
  if (!most)
    return;
  finding->site = most->line;
  OWNED char *site = describe_own_site(most->line);
  if (added >= all - all / 20)
    SHOW(finding, "what stays is allocated at %s", site);
  else
    SHOW(finding, "%s%% of what stays is allocated at %s", as_percent(added, all).text, site);
}

static void show_when_full(const struct subject *subject, const struct parts *parts,
                           const struct device *device, double turns_left,
                           struct finding *finding) {
  const struct steps *steps = parts->steps;
  uint64_t ns = steps ? (uint64_t)(steps->steady.end - steps->steady.start)
                      : timing_active_ns(timing_of(subject));
  struct figure time =
      as_time((uint64_t)timeline_clamp(turns_left * (double)ns / (double)parts->turns));
  if (steps)
    SHOW(finding, "at this rate the device's %s are full after about %s more steps, or %s",
         as_bytes(device->memory).text, as_count((uint64_t)timeline_clamp(turns_left + 0.5)).text,
         time.text);
  else
    SHOW(finding, "at this rate the device's %s are full after about %s more",
         as_bytes(device->memory).text, time.text);
}

static void describe(const struct subject *subject, const struct parts *parts,
                     const struct memory_rise *growth, struct finding *finding) {
  const struct held_memory *pool = growth->pool;
  uint64_t first_turn = turn_of(parts, growth->first_part);
  double rate =
      (double)(growth->to - growth->from) / (double)(turn_of(parts, parts->count - 1) - first_turn);
  uint64_t end = lowest_in_turns(parts, &pool->curve, parts->turns - 1, parts->turns);
  uint64_t grown = end - MIN(growth->from, end);
  if (grown < (parts->steps && rate < LEAST_BYTES_IN_STEP ? LEAST_BYTES_IF_SLOW : LEAST_BYTES))
    return;
  const char *space = pool->key.pool % GTAP_SPACE_COUNT == GTAP_SPACE_DEVICE ? "Device" : "Shared";
  show_line(parts, growth, finding);
  OWNED char *place =
      finding->site ? format_text(" It is allocated%s.", at_line(finding->site).text) : NULL;
  if (parts->steps)
    SAY(finding, "%s memory grows by %s a step, from %s to %s in %s steps.%s", space,
        as_bytes((uint64_t)timeline_clamp(rate + 0.5)).text, as_bytes(growth->from).text,
        as_bytes(end).text, as_count(parts->turns - first_turn).text, place ? place : "");
  else
    SAY(finding, "%s memory grows steadily through the run, from %s to %s.%s", space,
        as_bytes(growth->from).text, as_bytes(end).text, place ? place : "");
  const struct device *device = pool_device(pool->key.source, pool->key.pool);
  if (device && device->memory != GTAP_UNKNOWN && device->memory > end)
    show_when_full(subject, parts, device, (double)(device->memory - end) / rate, finding);
}

/* Commands without times hide no allocation, and a program that runs out of memory leaves some. */
static bool may_lack_allocations(struct missing missing) {
  return missing.causes & (((1U << OMISSION_COUNT) - 1) | 1U << CAUSE_PAUSES_AT_UNKNOWN_TIMES);
}

static struct parts parts_of(const struct steps *steps, const struct process_memory *memory) {
  struct parts parts = {NULL, memory->with_kernels,
                        .turns = memory->with_kernels.end - memory->with_kernels.first};
  struct command_span steady = steps->steady_commands;
  /* Steps that most of the run comes after may be those of loading. */
  if (steps->count >= 2 && memory->launches - steady.end <= steady.end - steady.first)
    parts = (struct parts){steps, steady, .turns = steps->count - steps->warm_up};
  bool computes = parts.steps ? memory->kernels >= parts.turns : memory->kernels >= FEWEST_KERNELS;
  parts.count = computes ? (size_t)MIN(parts.turns, MOST_PARTS) : 0;
  return parts;
}

static void memory_growth(const struct subject *subject, struct finding *finding) {
  const struct process_memory *memory =
      &subject->analysis->memory_course.processes[subject->process->number];
  struct parts parts = parts_of(&timing_of(subject)->stepper.result, memory);
  if (parts.count <= FEWEST_RISES ||
      may_lack_allocations(analysis_missing(subject->analysis, subject->process)))
    return;
  struct memory_rise most = {0};
  FOR_EACH (pool, memory->pools.entries) {
    struct memory_rise growth = growth_of(&parts, *pool);
    if (growth.to - growth.from > most.to - most.from)
      most = growth;
  }
  if (most.pool)
    describe(subject, &parts, &most, finding);
}

const struct detector memory_detectors[] = {
    {"memory-growth", memory_growth, ASKS_PROCESS, MISSING_CALLS,
     "Free or reuse what each step allocates. Look for a list or a cache that keeps its results."},
    {0},
};
