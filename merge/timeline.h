/* One timeline for all sources: nanoseconds since the oldest of them began. */
#pragma once

#include "merge/profile.h"

/* Times are clamped to this, so that sums and differences of damaged ones cannot overflow. */
#define TIMELINE_LIMIT ((int64_t)1 << 60)

/* Sets each one's `began_ns`. Those of one boot keep their order and distances, whatever was done
 * to its wall clock. */
void timeline_date(struct source *const *sources, size_t count);
/* Gives each source its machine and its place on the timeline. */
void timeline_align(struct profile *profile);

/* Adds `ns` to all times of the machine that has a host of this name. False if there is none. */
bool timeline_correct(struct profile *profile, const char *host, int64_t ns);

int64_t timeline_now(const struct profile *profile);

struct tick_scale {
  uint64_t base_ticks;
  int64_t base_ns;
  double tick_ns;
};

/* Sets each chunk's `clock`. Between two jumps, a tick then has one time in every chunk. */
void timeline_find_jumps(struct source *source);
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

struct interval {
  int64_t start;
  int64_t end;
};

#define NO_INTERVAL ((struct interval){INT64_MAX, INT64_MIN})

/* The least interval that holds both. */
static inline struct interval interval_joined(struct interval a, struct interval b) {
  return (struct interval){MIN(a.start, b.start), MAX(a.end, b.end)};
}

/* What a chunk's header says that its records and its open call cover. */
struct interval timeline_span(const struct chunk *chunk);
/* The end of the last record. */
int64_t timeline_end(const struct profile *profile);
/* The same for one source, or its process's exit if that is later. */
int64_t timeline_source_end(const struct source *source);
/* When a launcher saw a process end; INT64_MIN if that is unknown. */
int64_t timeline_ending(const struct source *launcher, const struct ending *ending);

/* In these three, a time is INT64_MIN if there is none, or if the file does not say. */
int64_t timeline_last_jump(const struct source *source);
int64_t timeline_overwritten_until(const struct source *source);
/* From the first record that was dropped to the last. */
struct interval timeline_drops(const struct source *source);
