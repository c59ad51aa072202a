#include "report/html/path_track.h"

#include "support/short_names.h"
#include "support/units.h"

/* These count among the timeline's blocks, and must leave most of the room to the events. */
enum { MOST_PATH_BLOCKS = 60000 };

struct drawing {
  const struct wait_graph *graph;
  struct timeline *timeline;
  struct timeline_track *track;
  struct interval room; /* what is left of the window; it shrinks as the trace goes backwards */
  struct map known;     /* first of struct wording, then of the commands on the path */
  size_t block;         /* the one after that which has the latest piece */
};

struct wording {
  uint32_t label;
  uint32_t note;
};

static void trace_path(struct drawing *drawing, piece_taker *take) {
  struct edit none = edit_create(drawing->graph);
  struct replay replay = replay_create(drawing->graph);
  replay_run(&replay, &none);
  replay_trace(&replay, &none, take, drawing);
  replay_free(&replay);
  edit_free(&none);
}

/* Pieces never overlap here, though the recorded times of a call and its command may. False if
 * nothing is left of it. */
static bool place_piece(struct drawing *drawing, const struct path_piece *piece,
                        struct interval *span) {
  *span = span_of_piece(piece);
  span->start = MAX(span->start, drawing->room.start);
  span->end = MIN(span->end, drawing->room.end);
  if (span->end <= span->start)
    return false;
  drawing->room.end = span->start;
  return true;
}

static void word_stretch(const struct host_share *share, struct text *name, struct text *note) {
  OWNED char *site = share->place.line ? describe_own_site(share->place.line) : NULL;
  text_add(name, "%s", site ? site : "between GPU calls");
  text_add(note, site ? "Between GPU calls" : "At a line that is not known");
  if (share->place.library)
    text_add(note, ", in %s", share->place.library);
  if (share->fraction < 0.9)
    text_add(note, " (about %.0f%% of this time)", 100 * share->fraction);
}

static void word_operation(const struct operation *operation, enum piece_kind kind,
                           struct text *name, struct text *note) {
  const char *if_nameless = operation->key.action == ACTION_WAIT ? "a wait" : "a call";
  OWNED char *work = short_kernel_name(operation->key.name ? operation->key.name : if_nameless);
  const char *call = operation->function ? operation->function->name : work;
  if (kind == PIECE_DEVICE)
    text_add(name, "%s", work);
  else if (kind == PIECE_OVERHEAD || kind == PIECE_STALL)
    text_add(name, "starting %s", work);
  else
    text_add(name, kind == PIECE_WAKE ? "returning from %s" : "%s", call);
  OWNED char *site = operation->place.line ? describe_own_site(operation->place.line) : NULL;
  if (site)
    text_add(note, "%s at %s", kind <= PIECE_WAKE ? "Called" : "Launched", site);
}

static const struct wording *wording_of(struct drawing *drawing, const struct path_piece *piece) {
  const struct wait_graph *graph = drawing->graph;
  bool is_stretch = piece->kind == PIECE_STRETCH;
  enum path_part part = part_of_piece(graph, piece);
  const uint32_t key[] = {is_stretch ? piece->node->stretch : piece->node->operation, piece->kind,
                          part};
  struct wording *wording =
      must(map_get_or_add(&drawing->known, map_hash(0, key, sizeof key), sizeof *wording));
  if (wording->label)
    return wording;
  struct text name = {0};
  struct text note = {0};
  if (part == PATH_NOT_RECORDED)
    text_add(&name, "not recorded");
  else if (is_stretch)
    word_stretch(largest_share(graph, stretch_of(graph, piece->node)), &name, &note);
  else
    word_operation(operation_of(graph, piece->node), piece->kind, &name, &note);
  struct labels *labels = &drawing->timeline->labels;
  OWNED char *named = text_take(&name);
  OWNED char *noted = text_take(&note);
  wording->label = label_of_text(labels, (enum label_kind)(LABEL_PATH + part), named);
  wording->note = *noted ? label_of_text(labels, LABEL_NOTE, noted) : 0;
  return wording;
}

static void add_piece(void *state, const struct path_piece *piece) {
  struct drawing *drawing = state;
  struct blocks *blocks = &drawing->track->blocks;
  struct interval span;
  if (!place_piece(drawing, piece, &span))
    return;
  const struct wording *wording = wording_of(drawing, piece);
  uint64_t ns = (uint64_t)span.end - (uint64_t)span.start;
  blocks_add(blocks, &(struct block){.start = span.start,
                                     .end = span.end,
                                     .count = 1,
                                     .total_ns = ns,
                                     .peak = ns,
                                     .label = wording->label,
                                     .note = wording->note});
}

void path_track_fill(struct timeline *timeline, struct timeline_track *track,
                     const struct wait_graph *graph, struct interval window) {
  struct drawing drawing = {graph, timeline, track, .room = window};
  track->is_sampled = is_sampled(graph);
  trace_path(&drawing, add_piece);
  blocks_coarsen(&track->blocks, MOST_PATH_BLOCKS);
  map_free_with_values(&drawing.known);
}

static uint64_t key_of_command(int64_t start, int64_t end) {
  const int64_t times[] = {start, end};
  return map_hash(0, times, sizeof times);
}

static void count_piece(void *state, const struct path_piece *piece) {
  struct drawing *drawing = state;
  struct timeline_track *track = drawing->track;
  struct interval span = span_of_piece(piece);
  if (piece->kind == PIECE_DEVICE)
    map_put(&drawing->known, key_of_command(span.start, span.end), drawing);
  if (!place_piece(drawing, piece, &span))
    return;
  while (track->blocks.items[drawing->block - 1].start > span.start)
    drawing->block--;
  track->part_ns[drawing->block - 1][part_of_piece(drawing->graph, piece)] +=
      (uint64_t)span.end - (uint64_t)span.start;
}

static void mark_commands(struct timeline_track *queue, const struct map *on_path) {
  FOR_EACH (block, queue->blocks)
    block->is_on_path = map_get(on_path, key_of_command(block->start, block->end));
}

void path_track_finish(struct timeline *timeline, struct timeline_track *track,
                       const struct wait_graph *graph, struct interval window) {
  struct drawing drawing = {graph, timeline, track, .room = window, .block = track->blocks.count};
  track->part_ns = must(calloc(track->blocks.count + 1, sizeof *track->part_ns));
  trace_path(&drawing, count_piece);
  FOR_EACH (each, timeline->tracks)
    if ((*each)->key.kind == TRACK_QUEUE && (*each)->key.process == graph->process)
      mark_commands(*each, &drawing.known);
  map_free(&drawing.known);
}
