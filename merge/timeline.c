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
  }
  return machine;
}

static int64_t difference(uint64_t later, uint64_t earlier) {
  int64_t ns = (int64_t)(later - earlier);
  return MAX(-TIMELINE_LIMIT, MIN(ns, TIMELINE_LIMIT));
}

void timeline_align(struct profile *profile) {
  if (profile->sources.count)
    profile->origin_wall_ns = profile->sources.items[0]->header.base_wall_ns;
  FOR_EACH (entry, profile->sources) {
    struct source *source = *entry;
    source->machine = machine_of(profile, source);
    /* The monotonic clock is exact within a machine, unless it slept or has time namespaces. */
    int64_t by_wall = difference(source->header.base_wall_ns, profile->origin_wall_ns);
    int64_t by_monotonic =
        difference(source->header.base_ns + source->machine->wall_offset, profile->origin_wall_ns);
    source->base_ns = llabs(by_wall - by_monotonic) > WALL_JUMP_NS ? by_wall : by_monotonic;
  }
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
