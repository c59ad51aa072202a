/* One timeline for all sources: nanoseconds since the oldest of them began. */
#pragma once

#include "merge/profile.h"

/* Times are clamped to this, so that sums and differences of damaged ones cannot overflow. */
#define TIMELINE_LIMIT ((int64_t)1 << 60)

/* Gives each source its machine and its place on the timeline. */
void timeline_align(struct profile *profile);

/* Adds `ns` to all times of the machine that has a host of this name. False if there is none. */
bool timeline_correct(struct profile *profile, const char *host, int64_t ns);

struct tick_scale {
  uint64_t base_ticks;
  int64_t base_ns;
  double tick_ns;
};

struct tick_scale timeline_scale(const struct chunk *chunk);

static inline int64_t timeline_clamp(double ns) {
  const double limit = (double)TIMELINE_LIMIT;
  return (int64_t)MAX(-limit, MIN(ns, limit));
}

static inline int64_t timeline_time(const struct tick_scale *scale, uint64_t ticks) {
  return scale->base_ns +
         timeline_clamp((double)(int64_t)(ticks - scale->base_ticks) * scale->tick_ns);
}

uint64_t timeline_duration(const struct source *source, uint64_t ticks);
