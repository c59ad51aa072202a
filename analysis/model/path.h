/* The totals of a critical path: the chain of work and waiting that sets a run's duration. */
#pragma once

#include "analysis/model/replay.h"

enum path_part {
  PATH_KERNELS,
  PATH_TRANSFERS,
  PATH_COMMUNICATION,
  PATH_LAUNCHES, /* the cost of launching and of waiting */
  PATH_HOST,
  PATH_COMPILING,
  PATH_NOT_RECORDED,
  PATH_PART_COUNT
};

extern const char *const path_part_names[PATH_PART_COUNT];

/* The time of one operation or share on the path. */
struct path_time {
  double ns[PHASE_COUNT];
  struct interval example; /* a typical piece, as it was recorded */
  double pieces;
};

struct critical_path {
  double parts[PHASE_COUNT][PATH_PART_COUNT];
  struct path_time *operations; /* by number, without their stretches */
  struct path_time *shares;
};

struct critical_path critical_path_of(const struct replay *replay, const struct edit *edit);
void critical_path_free(struct critical_path *path);

static inline double path_part_ns(const struct critical_path *path, enum path_part part) {
  return path->parts[PHASE_START_UP][part] + path->parts[PHASE_STEADY][part] +
         path->parts[PHASE_ENDING][part];
}

/* For a stretch, it is that of its largest share. */
enum path_part part_of_piece(const struct wait_graph *graph, const struct path_piece *piece);
/* When it was in the recording. */
struct interval span_of_piece(const struct path_piece *piece);
const struct host_share *largest_share(const struct wait_graph *graph,
                                       const struct stretch_kind *kind);
