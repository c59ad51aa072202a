/* Works out how long an edited graph takes, and which of its times bound that. */
#pragma once

#include "analysis/model/edit.h"

struct replayed_node {
  double submitted;
  double returned;
  double done; /* its command; for a wait, the commands that it waits for */
};

struct replay {
  const struct wait_graph *graph;
  struct replayed_node *nodes;
  double *stretches; /* what is left of each kind */
  size_t last;       /* the node that ends last */
  double phase_ns[PHASE_COUNT];
};

struct replay replay_create(const struct wait_graph *graph);
void replay_run(struct replay *replay, const struct edit *edit);
void replay_free(struct replay *replay);

static inline double total_of_phases(const double ns[PHASE_COUNT]) {
  return ns[PHASE_START_UP] + ns[PHASE_STEADY] + ns[PHASE_ENDING];
}

enum piece_kind {
  PIECE_STRETCH,
  PIECE_CALL,
  PIECE_RETURN, /* from a call that did not have to wait */
  PIECE_WAKE,   /* the return from one that did */
  PIECE_OVERHEAD,
  PIECE_STALL,
  PIECE_DEVICE,
};

struct path_piece {
  const struct graph_node *node;
  enum piece_kind kind;
  enum phase phase;
  double ns; /* without the node's weight */
};

typedef void piece_taker(void *state, const struct path_piece *piece);

/* Gives the pieces of the critical path from the end backwards. `edit` is the one that was run. */
void replay_trace(const struct replay *replay, const struct edit *edit, piece_taker *take,
                  void *state);
