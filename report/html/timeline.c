#include "report/html/timeline.h"

#include "report/html/path_track.h"

#include <string.h>

/* A block takes about 15 bytes of the page. */
enum { MOST_BLOCKS = 400000, SPARE_BLOCKS = MOST_BLOCKS / 2, FEWEST_BLOCKS_OF_A_TRACK = 4 };
/* For each kind of track: of one process, and shared out among all processes. */
enum { MOST_TRACKS_OF_A_PROCESS = 128, MOST_TRACKS = 8192 };

static size_t blocks_if_capped(const struct timeline *timeline, size_t cap) {
  size_t count = 0;
  FOR_EACH (track, timeline->tracks)
    count += MIN((*track)->blocks.count, cap);
  return count;
}

/* Takes from the fullest tracks only, so a quiet one keeps every event. */
static void make_room(struct timeline *timeline) {
  size_t cap = FEWEST_BLOCKS_OF_A_TRACK;
  for (size_t too_high = MOST_BLOCKS + 1; cap + 1 < too_high;) {
    size_t middle = (cap + too_high) / 2;
    if (blocks_if_capped(timeline, middle) <= MOST_BLOCKS)
      cap = middle;
    else
      too_high = middle;
  }
  FOR_EACH (track, timeline->tracks)
    blocks_coarsen(&(*track)->blocks, cap);
}

static struct timeline_key as_rest(struct timeline_key key) {
  key.id = GTAP_UNKNOWN;
  key.is_rest = true;
  return key;
}

static struct timeline_track *find_or_add(struct timeline *timeline, struct timeline_key key) {
  uint64_t hash = map_hash(0, &key, sizeof key);
  struct timeline_track *track = map_get(&timeline->by_key, hash);
  if (track)
    return track;
  size_t *owned = &timeline->tracks_of_process[key.process->number][key.kind];
  if (!key.is_rest && key.kind != TRACK_MEMORY && *owned >= timeline->allowance)
    return find_or_add(timeline, as_rest(key));
  *owned += !key.is_rest;
  track = NEW(struct timeline_track);
  *track = (struct timeline_track){key, (uint32_t)timeline->tracks.count,
                                   .blocks = {.are_levels = key.kind == TRACK_MEMORY}};
  APPEND(timeline->tracks, track);
  return must(map_put(&timeline->by_key, hash, track) ? track : NULL);
}

static struct timeline_track *track_with(struct timeline *timeline, struct timeline_key key) {
  struct timeline_track **recent = &timeline->recent[key.kind];
  if (!*recent || memcmp(&(*recent)->key, &key, sizeof key) != 0)
    *recent = find_or_add(timeline, key);
  return *recent;
}

static struct timeline_track *track_of(struct timeline *timeline, enum timeline_kind kind,
                                       const struct source *source, uint64_t id) {
  return track_with(timeline, (struct timeline_key){source->process, source, id, .kind = kind});
}

static struct timeline_track *track_of_thread(struct timeline *timeline, enum timeline_kind kind,
                                              const struct event *event) {
  struct timeline_key key = {event->source->process, .id = event->thread, .kind = kind};
  bool is_short_lived = shared_track_of_thread(&timeline->shared, event);
  return track_with(timeline, is_short_lived ? as_rest(key) : key);
}

static struct timeline_track *track_of_queue(struct timeline *timeline, const struct event *event) {
  struct timeline_key key = {event->source->process, event->source, event->command->queue,
                             TRACK_QUEUE, .device = event->command->device};
  bool is_short_lived = shared_track_of_queue(&timeline->shared, event);
  return track_with(timeline, is_short_lived ? as_rest(key) : key);
}

static void add(struct timeline *timeline, struct timeline_track *track,
                const struct block *block) {
  size_t before = track->blocks.count;
  blocks_add(&track->blocks, block);
  if (track->blocks.count > before && !--timeline->spare_blocks) {
    make_room(timeline);
    timeline->spare_blocks = SPARE_BLOCKS;
  }
}

static struct block block_of(const struct event *event, uint32_t label) {
  uint64_t owner = event->kind == EVENT_COMMAND ? event->command->queue : event->thread;
  return (struct block){.start = event->start,
                        .end = event->end,
                        .count = 1,
                        .total_ns = event_ns(event),
                        .peak = event_ns(event),
                        .label = label,
                        .owner = owner < UINT32_MAX ? (uint32_t)owner + 1 : 0};
}

static void take_call(void *state, const struct event *call) {
  struct timeline *timeline = state;
  struct labels *labels = &timeline->labels;
  uint32_t note =
      call->kind == EVENT_OPEN_CALL ? label_of_no_return(labels) : label_of_status(labels, call);
  struct block block = block_of(call, label_of_call(labels, call->call.function));
  block.note = note;
  add(timeline, track_of_thread(timeline, TRACK_CALLS, call), &block);
}

static void take_command(void *state, const struct event *event) {
  struct timeline *timeline = state;
  const struct command *command = event->command;
  if (event->outcome != OUTCOME_TIMED)
    return;
  struct block block = block_of(event, label_of_command(&timeline->labels, command));
  block.bytes = gtap_is_transfer(command->kind) ? command->bytes : 0;
  block.note = command->kernel ? label_of_shape(&timeline->labels, &command->shape) : 0;
  if (event->thread != GTAP_UNKNOWN) {
    block.launcher = track_of_thread(timeline, TRACK_CALLS, event)->number + 1;
    block.launched = event->execution.enqueued;
  }
  add(timeline, track_of_queue(timeline, event), &block);
}

static void take_allocation(void *timeline, const struct event *event) {
  if (event->allocation.in_use == GTAP_UNKNOWN)
    return;
  struct block block = block_of(event, 0);
  block.peak = block.bytes = event->allocation.in_use;
  add(timeline, track_of(timeline, TRACK_MEMORY, event->source, allocation_pool(event)), &block);
}

static void take_range(void *state, const struct event *range) {
  struct timeline *timeline = state;
  struct block block = block_of(range, label_of_range(&timeline->labels, range));
  if (range->outcome == OUTCOME_UNFINISHED)
    block.note = label_of_no_end(&timeline->labels);
  add(timeline, track_of_thread(timeline, TRACK_RANGES, range), &block);
}

static void take_omission(void *state, const struct event *omission) {
  struct timeline *timeline = state;
  struct block block = block_of(omission, label_of_omission(&timeline->labels, omission));
  add(timeline, track_of(timeline, TRACK_NOT_RECORDED, omission->source, 0), &block);
}

void page_timeline_begin(struct timeline *timeline, struct walk *walk) {
  size_t processes = MAX(walk->profile->processes.entries.count, 1);
  *timeline = (struct timeline){
      .tracks_of_process = must(calloc(processes, sizeof *timeline->tracks_of_process)),
      .allowance = MIN(MAX(MOST_TRACKS / processes, 1), MOST_TRACKS_OF_A_PROCESS),
      .spare_blocks = MOST_BLOCKS + SPARE_BLOCKS};
  shared_tracks_plan(&timeline->shared, walk->profile, walk->query);
  walk_add(walk, (struct pass){.state = timeline,
                               .take = {[EVENT_NOT_RECORDED] = take_omission,
                                        [EVENT_RANGE] = take_range,
                                        [EVENT_OPEN_CALL] = take_call,
                                        [EVENT_CALL] = take_call,
                                        [EVENT_ALLOCATION] = take_allocation,
                                        [EVENT_COMMAND] = take_command},
                               .calls = CALLS_WITHOUT_ARGUMENTS,
                               .selected_only = true});
}

/* The path is that of the whole run, and must not widen a timeline that the reader narrowed. */
static struct interval window_of_path(const struct timeline *timeline, const struct query *query) {
  if (!query_has_scope(query))
    return (struct interval){query->from, query->to};
  struct interval shown = NO_INTERVAL;
  FOR_EACH (track, timeline->tracks)
    FOR_EACH (block, (*track)->blocks)
      if ((*track)->key.kind != TRACK_NOT_RECORDED)
        shown = interval_joined(shown, (struct interval){block->start, block->end});
  return shown;
}

void page_timeline_finish(struct timeline *timeline, const struct wait_graph *graph,
                          const struct query *query) {
  struct timeline_track *path = NULL;
  struct interval window = window_of_path(timeline, query);
  if (graph && query_shows(query, graph->process)) {
    path = track_with(timeline, (struct timeline_key){graph->process, .kind = TRACK_PATH});
    path_track_fill(timeline, path, graph, window);
  }
  make_room(timeline);
  FOR_EACH (track, timeline->tracks)
    blocks_sort(&(*track)->blocks);
  if (path)
    path_track_finish(timeline, path, graph, window);
}

void page_timeline_free(struct timeline *timeline) {
  FOR_EACH (track, timeline->tracks) {
    free((*track)->blocks.items);
    free((*track)->part_ns);
    free(*track);
  }
  free(timeline->tracks.items);
  labels_free(&timeline->labels);
  shared_tracks_free(&timeline->shared);
  map_free(&timeline->by_key);
  free(timeline->tracks_of_process);
}
