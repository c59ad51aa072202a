#include "analysis/model/path.h"

#include <math.h>

const char *const path_part_names[PATH_PART_COUNT] = {
    "kernels", "transfers", "communication", "launches", "host", "compiling", "not_recorded"};

struct path_sums {
  const struct wait_graph *graph;
  struct critical_path *path;
  struct path_time *stretches; /* by kind */
};

static enum path_part part_of_share(const struct host_share *share) {
  if (share->kind->key.is_unrecorded)
    return PATH_NOT_RECORDED;
  return share->is_launching ? PATH_LAUNCHES : PATH_HOST;
}

const struct host_share *largest_share(const struct wait_graph *graph,
                                       const struct stretch_kind *kind) {
  const struct host_share *first = &graph->shares.items[kind->first_share];
  const struct host_share *largest = first;
  for (const struct host_share *share = first; share < first + kind->share_count; share++)
    if (share->fraction > largest->fraction)
      largest = share;
  return largest;
}

static enum path_part part_of_work(const struct operation *operation) {
  if (is_transfer_operation(operation))
    return PATH_TRANSFERS;
  return operation->key.action == ACTION_COMMUNICATION ? PATH_COMMUNICATION : PATH_KERNELS;
}

enum path_part part_of_piece(const struct wait_graph *graph, const struct path_piece *piece) {
  const struct operation *operation = operation_of(graph, piece->node);
  if (piece->kind == PIECE_STRETCH)
    return part_of_share(largest_share(graph, stretch_of(graph, piece->node)));
  if (piece->kind == PIECE_DEVICE)
    return part_of_work(operation);
  if (is_build_operation(operation))
    return PATH_COMPILING;
  if (has_trait(operation, TRAIT_UNRECORDED))
    return PATH_NOT_RECORDED;
  if (has_trait(operation, TRAIT_FIRST_LAUNCH) && piece->ns >= STALL_NS / 2.0)
    return PATH_COMPILING;
  return operation->key.action <= ACTION_WAIT ? PATH_LAUNCHES : PATH_HOST;
}

struct interval span_of_piece(const struct path_piece *piece) {
  const struct graph_node *node = piece->node;
  int64_t ns = MAX(timeline_clamp(piece->ns), 0);
  int64_t started = node->start - timeline_clamp(node->stall_ns);
  switch (piece->kind) {
  case PIECE_STRETCH:
    return (struct interval){node->at - ns, node->at};
  case PIECE_RETURN:
  case PIECE_WAKE:
    return (struct interval){node->until - ns, node->until};
  case PIECE_OVERHEAD:
    return (struct interval){started - ns, started};
  case PIECE_STALL:
    return (struct interval){started, node->start};
  case PIECE_DEVICE:
    return (struct interval){node->start, node->start + ns};
  default:
    return (struct interval){node->at, node->at + ns};
  }
}

static void add_time(struct path_time *time, const struct path_piece *piece) {
  time->ns[piece->phase] += piece->ns * piece->node->weight;
  time->pieces += piece->node->weight;
  double mean_ns = total_of_phases(time->ns) / time->pieces;
  double example_ns = (double)(time->example.end - time->example.start);
  if (fabs(piece->ns - mean_ns) <= fabs(example_ns - mean_ns))
    time->example = span_of_piece(piece);
}

static void take_piece(void *state, const struct path_piece *piece) {
  struct path_sums *sums = state;
  if (piece->kind == PIECE_STRETCH) {
    add_time(&sums->stretches[piece->node->stretch], piece);
    return;
  }
  add_time(&sums->path->operations[piece->node->operation], piece);
  sums->path->parts[piece->phase][part_of_piece(sums->graph, piece)] +=
      piece->ns * piece->node->weight;
}

static void share_out(struct path_sums *sums, const struct replay *replay,
                      const struct edit *edit) {
  FOR_EACH (share, sums->graph->shares) {
    const struct path_time *whole = &sums->stretches[share->kind->number];
    struct path_time *time = &sums->path->shares[share - sums->graph->shares.items];
    double left = replay->stretches[share->kind->number];
    double part = left > 1e-9 ? share->fraction * *edit_of_share(edit, share) / left : 0;
    time->example = whole->example;
    for (size_t phase = 0; phase < PHASE_COUNT; phase++) {
      time->ns[phase] = whole->ns[phase] * part;
      sums->path->parts[phase][part_of_share(share)] += time->ns[phase];
    }
  }
}

/* In a sampled run, a piece of the path may have another weight than the time that it adds. */
static void fit_parts(struct critical_path *path, const struct replay *replay) {
  for (size_t phase = 0; phase < PHASE_COUNT; phase++) {
    double sum = 0;
    for (size_t part = 0; part < PATH_PART_COUNT; part++)
      sum += path->parts[phase][part];
    for (size_t part = 0; part < PATH_PART_COUNT && sum > 0; part++)
      path->parts[phase][part] *= replay->phase_ns[phase] / sum;
  }
}

struct critical_path critical_path_of(const struct replay *replay, const struct edit *edit) {
  const struct wait_graph *graph = replay->graph;
  struct critical_path path = {
      .operations = must(calloc(graph->operations.entries.count + 1, sizeof(struct path_time))),
      .shares = must(calloc(graph->shares.count + 1, sizeof(struct path_time)))};
  struct path_sums sums = {
      graph, &path, must(calloc(graph->stretches.entries.count + 1, sizeof(struct path_time)))};
  replay_trace(replay, edit, take_piece, &sums);
  share_out(&sums, replay, edit);
  if (is_sampled(graph))
    fit_parts(&path, replay);
  free(sums.stretches);
  return path;
}

void critical_path_free(struct critical_path *path) {
  free(path->operations);
  free(path->shares);
}
