#include "merge/timeline.h"

/* Clocks that disagree by more than these have jumped, not drifted. */
enum { WALL_JUMP_NS = NS_PER_SECOND, COUNTER_JUMP_NS = NS_PER_MS };

static const struct machine *machine_of(struct profile *profile, const struct source *source) {
  static const uint8_t unknown_boot[16];
  struct machine_key key = {0};
  memcpy(key.boot_id, source->header.boot_id, sizeof key.boot_id);
  if (memcmp(key.boot_id, unknown_boot, sizeof unknown_boot) == 0)
    key.host = source->host;
  size_t known = profile->machines.entries.count;
  struct machine *machine = index_entry(&profile->machines, &key, sizeof key, sizeof *machine);
  if (profile->machines.entries.count > known) {
    machine->number = known;
    machine->wall_offset = source->header.base_wall_ns - source->header.base_ns;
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
  int64_t by_wall =
      difference(corrected(source, source->header.base_wall_ns), profile->origin_wall_ns);
  int64_t by_monotonic =
      difference(corrected(source, source->header.base_ns + source->machine->wall_offset),
                 profile->origin_wall_ns);
  source->base_ns = llabs(by_wall - by_monotonic) > WALL_JUMP_NS ? by_wall : by_monotonic;
}

void timeline_align(struct profile *profile) {
  if (profile->sources.count)
    profile->origin_wall_ns = profile->sources.items[0]->header.base_wall_ns;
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
    profile->origin_wall_ns =
        MIN(profile->origin_wall_ns, corrected(*source, (*source)->header.base_wall_ns));
  FOR_EACH (source, profile->sources)
    place(profile, *source);
  return found;
}

static double tick_ns(const struct source *source) {
  return (double)source->header.tick_length * 0x1p-32;
}

struct tick_scale timeline_scale(const struct chunk *chunk) {
  const struct source *source = chunk->source;
  struct tick_scale of_file = {source->header.base_ticks, source->base_ns, tick_ns(source)};
  int64_t since_base = difference(chunk->header.clock_ns, source->header.base_ns);
  struct tick_scale of_chunk = {chunk->header.clock_ticks, source->base_ns + since_base,
                                of_file.tick_ns};
  int64_t disagreement = timeline_time(&of_file, of_chunk.base_ticks) - of_chunk.base_ns;
  return llabs(disagreement) > COUNTER_JUMP_NS ? of_chunk : of_file;
}

uint64_t timeline_duration(const struct source *source, uint64_t ticks) {
  return (uint64_t)timeline_clamp((double)ticks * tick_ns(source));
}
