#include "merge/timeline.h"

#include "base/os/clocks.h"
#include "base/os/machine.h"

/* Clocks that disagree by more than these have jumped, not drifted. */
enum { WALL_JUMP_NS = NS_PER_SECOND, COUNTER_JUMP_NS = NS_PER_MS, MOST_DRIFT_ONE_IN = 2000 };

static const uint8_t unknown_boot[16];

struct boot {
  uint8_t id[16];
  const struct gtap_header *first;
};

/* NULL for a file that does not tell its boot, or the time since. */
static struct boot *boot_of(struct index *boots, const struct gtap_header *header) {
  if (!header->base_boot_ns || memcmp(header->boot_id, unknown_boot, sizeof unknown_boot) == 0)
    return NULL;
  return index_entry(boots, header->boot_id, sizeof header->boot_id, sizeof(struct boot));
}

void timeline_date(struct source *const *sources, size_t count) {
  struct index boots = {0};
  for (size_t at = 0; at < count; at++) {
    const struct gtap_header *header = &sources[at]->header;
    struct boot *boot = boot_of(&boots, header);
    if (boot && (!boot->first || header->base_boot_ns < boot->first->base_boot_ns))
      boot->first = header;
  }
  for (size_t at = 0; at < count; at++) {
    const struct gtap_header *header = &sources[at]->header;
    const struct boot *boot = boot_of(&boots, header);
    const struct gtap_header *first = boot ? boot->first : header;
    sources[at]->began_ns = first->base_wall_ns + (header->base_boot_ns - first->base_boot_ns);
  }
  index_free(&boots);
}

static const struct machine *machine_of(struct profile *profile, const struct source *source) {
  struct machine_key key = {0};
  memcpy(key.boot_id, source->header.boot_id, sizeof key.boot_id);
  if (memcmp(key.boot_id, unknown_boot, sizeof unknown_boot) == 0)
    key.host = source->host;
  size_t known = profile->machines.entries.count;
  struct machine *machine = index_entry(&profile->machines, &key, sizeof key, sizeof *machine);
  if (profile->machines.entries.count > known) {
    machine->number = known;
    machine->wall_offset = source->began_ns - source->header.base_ns;
    machine->host = source->host;
    machine->wall_error_ns =
        source->header.wall_error_ns ? source->header.wall_error_ns : GTAP_UNKNOWN;
  }
  return machine;
}

static int64_t difference(uint64_t later, uint64_t earlier) {
  int64_t ns = (int64_t)(later - earlier);
  return MAX(-TIMELINE_LIMIT, MIN(ns, TIMELINE_LIMIT));
}

static uint64_t corrected(const struct source *source, uint64_t wall_ns) {
  return wall_ns + (uint64_t)source->machine->correction_ns;
}

/* The monotonic clock is exact within a machine, unless it slept or has time namespaces. */
static void place(const struct profile *profile, struct source *source) {
  int64_t by_wall = difference(corrected(source, source->began_ns), profile->origin_wall_ns);
  int64_t by_monotonic =
      difference(corrected(source, source->header.base_ns + source->machine->wall_offset),
                 profile->origin_wall_ns);
  source->base_ns = llabs(by_wall - by_monotonic) > WALL_JUMP_NS ? by_wall : by_monotonic;
}

void timeline_align(struct profile *profile) {
  if (profile->sources.count)
    profile->origin_wall_ns = profile->sources.items[0]->began_ns;
  FOR_EACH (source, profile->sources) {
    (*source)->machine = machine_of(profile, *source);
    place(profile, *source);
  }
}

bool timeline_correct(struct profile *profile, const char *host, int64_t ns) {
  bool found = false;
  FOR_EACH (source, profile->sources) {
    if (strcmp((*source)->host, host) != 0)
      continue;
    ((struct machine *)profile->machines.entries.items[(*source)->machine->number])->correction_ns =
        ns;
    found = true;
  }
  /* The timeline still begins with the oldest source. */
  profile->origin_wall_ns = UINT64_MAX;
  FOR_EACH (source, profile->sources)
    profile->origin_wall_ns = MIN(profile->origin_wall_ns, corrected(*source, (*source)->began_ns));
  FOR_EACH (source, profile->sources)
    place(profile, *source);
  return found;
}

/* A time service lets the wall clock drift away from the one that a long run was timed by. */
int64_t timeline_now(const struct profile *profile) {
  uint8_t boot_id[16];
  os_boot_id(boot_id);
  uint64_t boot_ns = os_boot_ns();
  for (size_t at = profile->sources.count; at-- > 0;) {
    const struct source *source = profile->sources.items[at];
    if (!source->header.base_boot_ns ||
        memcmp(source->header.boot_id, boot_id, sizeof boot_id) != 0)
      continue;
    int64_t by_boot = difference(boot_ns, source->header.base_boot_ns);
    int64_t by_monotonic = difference(os_raw_ns(), source->header.base_ns);
    bool agree = llabs(by_boot - by_monotonic) < WALL_JUMP_NS + by_boot / MOST_DRIFT_ONE_IN;
    return source->base_ns + (agree ? by_monotonic : by_boot);
  }
  return difference(os_wall_ns(), profile->origin_wall_ns);
}

static double tick_ns(const struct source *source) {
  return (double)source->header.tick_length * 0x1p-32;
}

/* `clock` is the chunk whose moment ties ticks to time, or NULL for the file's own. */
static struct tick_scale scale_by(const struct source *source, const struct chunk *clock) {
  if (!clock)
    return (struct tick_scale){source->header.base_ticks, source->base_ns, tick_ns(source)};
  int64_t since_base = difference(clock->header.clock_ns, source->header.base_ns);
  return (struct tick_scale){clock->header.clock_ticks, source->base_ns + since_base,
                             tick_ns(source)};
}

static bool agrees_with(const struct chunk *chunk, const struct chunk *clock) {
  struct tick_scale scale = scale_by(chunk->source, clock);
  struct tick_scale own = scale_by(chunk->source, chunk);
  return llabs(timeline_time(&scale, own.base_ticks) - own.base_ns) <= COUNTER_JUMP_NS;
}

void timeline_find_jumps(struct source *source) {
  const struct chunk *clock = NULL;
  FOR_EACH (chunk, source->chunks) {
    if (!agrees_with(chunk, clock))
      clock = agrees_with(chunk, NULL) ? NULL : chunk;
    chunk->clock = clock;
  }
}

struct tick_scale timeline_scale(const struct chunk *chunk) {
  return scale_by(chunk->source, chunk->clock);
}

uint64_t timeline_duration(const struct source *source, uint64_t ticks) {
  return (uint64_t)timeline_clamp((double)ticks * tick_ns(source));
}

struct interval timeline_span(const struct chunk *chunk) {
  struct tick_scale scale = timeline_scale(chunk);
  struct interval span = {timeline_time(&scale, chunk->header.earliest),
                          timeline_time(&scale, chunk->header.latest)};
  if (chunk->header.call_type)
    span.start = MIN(span.start, timeline_time(&scale, chunk->header.call_start));
  return span;
}

static int64_t end_of_records(const struct source *source) {
  int64_t end = 0;
  FOR_EACH (chunk, source->chunks)
    end = MAX(end, timeline_span(chunk).end);
  return end;
}

int64_t timeline_end(const struct profile *profile) {
  int64_t end = 0;
  FOR_EACH (source, profile->sources) {
    int64_t its_end = end_of_records(*source);
    end = MAX(end, its_end);
  }
  return end;
}

static const struct chunk *last_clock(const struct source *source) {
  return source->chunks.count ? source->chunks.items[source->chunks.count - 1].clock : NULL;
}

/* For the ticks in a file's header, where 0 is none. */
static int64_t time_of_late_tick(const struct source *source, uint64_t ticks) {
  struct tick_scale scale = scale_by(source, last_clock(source));
  return ticks ? timeline_time(&scale, ticks) : INT64_MIN;
}

int64_t timeline_source_end(const struct source *source) {
  int64_t exit = time_of_late_tick(source, source->header.closed_ticks);
  int64_t last_record = end_of_records(source);
  return MAX(exit, last_record);
}

int64_t timeline_ending(const struct source *launcher, const struct ending *ending) {
  return time_of_late_tick(launcher, ending->seen_ticks);
}

int64_t timeline_last_jump(const struct source *source) {
  return last_clock(source) ? scale_by(source, last_clock(source)).base_ns : INT64_MIN;
}

int64_t timeline_overwritten_until(const struct source *source) {
  return time_of_late_tick(source, source->header.overwritten_until);
}

struct interval timeline_drops(const struct source *source) {
  const struct gtap_header *header = &source->header;
  if (!header->first_drop_ticks || !header->last_drop_ticks)
    return (struct interval){INT64_MIN, INT64_MIN};
  return (struct interval){time_of_late_tick(source, header->first_drop_ticks),
                           time_of_late_tick(source, header->last_drop_ticks)};
}
