/* A change to a graph, as a fix to the program would make. */
#pragma once

#include "analysis/model/graph.h"

/* What is left of each cost of an operation, from 1 down to 0. */
struct operation_edit {
  double call;
  double overhead; /* of starting its command */
  double stall;
  double device;
  bool no_wait;  /* except for the last time, since the program needs its result in the end */
  bool is_aside; /* its transfers go on beside all else, one after the other */
};

struct edit {
  const struct wait_graph *graph;
  struct operation_edit *operations; /* by number */
  double *shares;
};

/* It changes nothing. */
struct edit edit_create(const struct wait_graph *graph);
void edit_copy(struct edit *to, const struct edit *from);
void edit_free(struct edit *edit);

static inline struct operation_edit *edit_of(const struct edit *edit,
                                             const struct operation *operation) {
  return &edit->operations[operation->number];
}

static inline double *edit_of_share(const struct edit *edit, const struct host_share *share) {
  return &edit->shares[share - edit->graph->shares.items];
}

static inline bool is_removed(const struct edit *edit, const struct operation *operation) {
  return edit_of(edit, operation)->call == 0;
}

/* Scales its call and its command. With 0 it no longer waits either. */
void edit_scale(struct edit *edit, const struct operation *operation, double factor);

enum line_time { LAUNCHING_TIME, WHOLE_LINE };

/* Removes the host's time next to the operations that `edit` removes and `earlier` did not: that of
 * making their calls, or all that their lines took there. */
void edit_remove_lines(struct edit *edit, const struct edit *earlier, enum line_time extent);
