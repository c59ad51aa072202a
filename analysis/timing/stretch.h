/* Stretches of time, and the length of their union when they come in the order of their starts. */
#pragma once

#include "base/macros.h"

#include <stdbool.h>
#include <stdint.h>

enum work { WORK_COMPUTE, WORK_COMMUNICATION, WORK_TRANSFER, WORK_KINDS };

struct stretch {
  int64_t start;
  int64_t end;
  int64_t mark; /* of work, when it was enqueued; of calls, how long the named one took */
  const char *name;
  enum work work;
};

struct cover {
  uint64_t ns;
  int64_t until;
  bool begun;
};

static inline void cover_add(struct cover *cover, const struct stretch *stretch) {
  int64_t from = cover->begun ? MAX(cover->until, stretch->start) : stretch->start;
  cover->ns += (uint64_t)(MAX(stretch->end, from) - from);
  cover->until = MAX(stretch->end, from);
  cover->begun = true;
}

/* Each has the work of its own kind and of those before it, so a kind's exposed time is what it
 * adds. Communication kernels spin while they wait, and so count only where nothing computes. */
struct device_time {
  struct cover up_to[WORK_KINDS];
};

static inline void device_time_add(struct device_time *time, const struct stretch *stretch) {
  for (enum work work = stretch->work; work < WORK_KINDS; work++)
    cover_add(&time->up_to[work], stretch);
}

static inline uint64_t exposed_ns(const struct device_time *time, enum work work) {
  return time->up_to[work].ns - (work ? time->up_to[work - 1].ns : 0);
}

static inline const struct cover *any_work(const struct device_time *time) {
  return &time->up_to[WORK_KINDS - 1];
}
