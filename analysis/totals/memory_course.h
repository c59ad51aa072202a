/* The pass that follows how much device memory each process holds, and from which lines. It goes by
 * launches and not by time, because a host may run far ahead of its device, or pause. */
#pragma once

#include "analysis/lines/lines.h"
#include "analysis/timing/work.h"

/* What was held at some launches that follow each other. */
struct memory_mark {
  uint64_t launch; /* the first of them */
  uint64_t lowest;
  uint64_t last;
};

/* An amount of memory as it was at each launch, in bounded space. A zeroed one is ready. */
struct memory_curve {
  ARRAY(struct memory_mark) marks;
  unsigned doublings; /* of the launches that share a mark */
  uint64_t bytes;     /* these two are the latest change, which has no mark yet */
  uint64_t since;
};

/* The least that was held at the launches from `from` to before `to`. */
uint64_t memory_curve_lowest(const struct memory_curve *curve, uint64_t from, uint64_t to);

struct line_memory {
  const struct own_line *line; /* NULL for allocations from no known line */
  struct memory_curve curve;
};

/* One memory space, on one device if that is known. */
struct held_memory {
  struct held_memory_key {
    const struct source *source;
    uint64_t pool;
  } key;
  struct memory_curve curve;
  struct index lines; /* of struct line_memory */
  struct map owners;  /* the same, by the handles of live allocations */
};

struct process_memory {
  struct index pools; /* of struct held_memory */
  uint64_t launches;
  uint64_t kernels;
  struct command_span with_kernels; /* from the first kernel to the last */
};

struct memory_course {
  struct lines *lines;
  size_t process_count;
  struct process_memory *processes; /* by number */
};

/* It must come before the pass of `lines`. */
void memory_course_begin(struct memory_course *course, struct walk *walk, struct lines *lines);
void memory_course_free(struct memory_course *course);
