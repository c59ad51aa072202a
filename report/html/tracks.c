#include "report/html/tracks.h"

#include <string.h>

/* A block takes about 15 bytes of the page. */
enum { MOST_BLOCKS = 400000, SPARE_BLOCKS = MOST_BLOCKS / 2, FEWEST_BLOCKS_OF_A_TRACK = 4 };
/* For each kind of track: of one process, and shared out among all processes. */
enum { MOST_TRACKS_OF_A_PROCESS = 128, MOST_TRACKS = 8192 };

struct collection {
  struct tracks tracks;
  struct map by_key;
  struct track *recent[TRACK_KIND_COUNT];
  size_t (*tracks_of_process)[TRACK_KIND_COUNT];
  size_t allowance;
  size_t spare_blocks;
  int64_t latest;
};

static size_t blocks_if_capped(const struct tracks *tracks, size_t cap) {
  size_t count = 0;
  FOR_EACH (track, tracks->all)
    count += MIN((*track)->blocks.count, cap);
  return count;
}

/* Takes from the fullest tracks only, so a quiet one keeps every event. */
static void make_room(struct tracks *tracks) {
  size_t cap = FEWEST_BLOCKS_OF_A_TRACK;
  for (size_t too_high = MOST_BLOCKS + 1; cap + 1 < too_high;) {
    size_t middle = (cap + too_high) / 2;
    if (blocks_if_capped(tracks, middle) <= MOST_BLOCKS)
      cap = middle;
    else
      too_high = middle;
  }
  FOR_EACH (track, tracks->all)
    blocks_coarsen(&(*track)->blocks, cap);
}

static struct track *find_or_add(struct collection *collection, struct track_key key,
                                 bool is_rest) {
  uint64_t hash = map_hash(is_rest, &key, sizeof key);
  struct track *track = map_get(&collection->by_key, hash);
  if (track)
    return track;
  size_t *owned = &collection->tracks_of_process[key.process->number][key.kind];
  if (!is_rest && key.kind != TRACK_MEMORY && *owned >= collection->allowance)
    return find_or_add(collection, (struct track_key){key.process, NULL, GTAP_UNKNOWN, key.kind},
                       true);
  ++*owned;
  track = NEW(struct track);
  *track = (struct track){key, (uint32_t)collection->tracks.all.count, is_rest,
                          .blocks = {.are_levels = key.kind == TRACK_MEMORY}};
  APPEND(collection->tracks.all, track);
  return must(map_put(&collection->by_key, hash, track) ? track : NULL);
}

static struct track *track_of(struct collection *collection, enum track_kind kind,
                              const struct source *source, uint64_t id) {
  bool of_thread = kind == TRACK_CALLS || kind == TRACK_RANGES;
  struct track_key key = {source->process, of_thread ? NULL : source, id, kind};
  struct track **recent = &collection->recent[kind];
  if (!*recent || memcmp(&(*recent)->key, &key, sizeof key) != 0)
    *recent = find_or_add(collection, key, false);
  return *recent;
}

static void add(struct collection *collection, struct track *track, const struct block *block) {
  size_t before = track->blocks.count;
  blocks_add(&track->blocks, block);
  if (track->blocks.count > before && !--collection->spare_blocks) {
    make_room(&collection->tracks);
    collection->spare_blocks = SPARE_BLOCKS;
  }
}

static struct block span_of(int64_t start, uint64_t duration, uint32_t label) {
  return (struct block){.start = start,
                        .end = start + (int64_t)duration,
                        .count = 1,
                        .total_ns = duration,
                        .peak = duration,
                        .label = label};
}

static void add_call(struct collection *collection, const struct call_event *call,
                     uint64_t duration, uint32_t note) {
  const struct origin *origin = &call->origin;
  struct block block =
      span_of(origin->start, duration, label_of_call(&collection->tracks.labels, call->function));
  block.note = note;
  add(collection, track_of(collection, TRACK_CALLS, origin->source, origin->thread), &block);
}

static void take_call(void *context, const struct call_event *call) {
  struct collection *collection = context;
  add_call(collection, call, call->origin.duration,
           label_of_status(&collection->tracks.labels, call));
}

static void take_open_call(void *context, const struct call_event *call) {
  struct collection *collection = context;
  add_call(collection, call, (uint64_t)MAX(collection->latest - call->origin.start, 0),
           label_of_no_return(&collection->tracks.labels));
}

static void take_command(void *context, const struct command_event *command) {
  struct collection *collection = context;
  struct labels *labels = &collection->tracks.labels;
  if (command->outcome != OUTCOME_TIMED)
    return;
  struct block block = span_of(command->time.start, (uint64_t)command->time.duration,
                               label_of_command(labels, command));
  block.bytes = gtap_is_transfer(command->kind) ? command->bytes : 0;
  block.note = command->kernel ? label_of_shape(labels, &command->shape) : 0;
  if (command->thread != GTAP_UNKNOWN) {
    block.launcher =
        track_of(collection, TRACK_CALLS, command->source, command->thread)->number + 1;
    block.launched = command->time.enqueued;
  }
  add(collection, track_of(collection, TRACK_QUEUE, command->source, command->queue), &block);
}

static void take_allocation(void *collection, const struct allocation_event *allocation) {
  if (allocation->in_use == GTAP_UNKNOWN)
    return;
  struct block block = span_of(allocation->origin.start, 0, 0);
  block.peak = block.bytes = allocation->in_use;
  add(collection, track_of(collection, TRACK_MEMORY, allocation->origin.source, allocation->space),
      &block);
}

static void take_range(void *context, const struct range_event *range) {
  struct collection *collection = context;
  const struct origin *origin = &range->origin;
  struct block block =
      span_of(origin->start, origin->duration, label_of_range(&collection->tracks.labels, range));
  add(collection, track_of(collection, TRACK_RANGES, origin->source, origin->thread), &block);
}

struct tracks tracks_collect(struct profile *profile, int64_t latest) {
  size_t processes = MAX(profile->processes.entries.count, 1);
  struct collection collection = {
      .tracks_of_process = must(calloc(processes, sizeof *collection.tracks_of_process)),
      .allowance = MIN(MAX(MOST_TRACKS / processes, 1), MOST_TRACKS_OF_A_PROCESS),
      .spare_blocks = MOST_BLOCKS + SPARE_BLOCKS,
      .latest = latest};
  walk_profile(profile, &(struct visitor){.context = &collection,
                                          .call = take_call,
                                          .open_call = take_open_call,
                                          .command = take_command,
                                          .allocation = take_allocation,
                                          .range = take_range});
  make_room(&collection.tracks);
  FOR_EACH (track, collection.tracks.all)
    blocks_sort(&(*track)->blocks);
  map_free(&collection.by_key);
  free(collection.tracks_of_process);
  return collection.tracks;
}

void tracks_free(struct tracks *tracks) {
  FOR_EACH (track, tracks->all) {
    free((*track)->blocks.items);
    free(*track);
  }
  free(tracks->all.items);
  labels_free(&tracks->labels);
}
