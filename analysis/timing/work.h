/* A device's work, and how its time is shared out among the kinds. */
#pragma once

#include "analysis/cover.h"

enum work_kind { WORK_COMPUTE, WORK_COMMUNICATION, WORK_TRANSFER, WORK_KINDS };
/* The parts of a process's time, or of a step's: the kinds of work, and these. */
enum { PART_IDLE = WORK_KINDS, PART_NOT_RECORDED, PART_COUNT };

#define NOTHING_MISSING INT64_MAX

struct device;

struct work {
  int64_t start;
  int64_t end;
  int64_t enqueued;
  int64_t missing_since; /* if it is the first work after a stretch that was not recorded */
  const char *name;
  enum work_kind kind;
  bool follows_wait; /* it is the first that the host launched after it had waited */
  const struct device *device;
  uint64_t earlier; /* how many of its process's came before it */
};

/* Some of a process's work, counted from 0. */
struct command_span {
  uint64_t first;
  uint64_t end;
};

/* Each has the work of its own kind and of those before it, so a kind's exposed time is what it
 * adds. Communication kernels spin while they wait, and so count only where nothing computes. */
struct device_time {
  struct cover up_to[WORK_KINDS];
};

static inline void device_time_add(struct device_time *time, const struct work *work) {
  for (enum work_kind kind = work->kind; kind < WORK_KINDS; kind++)
    cover_add(&time->up_to[kind], work->start, work->end);
}

static inline uint64_t exposed_ns(const struct device_time *time, enum work_kind kind) {
  return time->up_to[kind].ns - (kind ? time->up_to[kind - 1].ns : 0);
}

static inline const struct cover *any_work(const struct device_time *time) {
  return &time->up_to[WORK_KINDS - 1];
}
