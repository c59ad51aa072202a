#include "analysis/model/places.h"

#include "base/files.h"
#include "merge/own_code.h"
#include "merge/python_packages.h"

enum {
  /* Where no sample says what the host did, a longer stretch is not taken for launching. */
  LONGEST_UNSEEN_LAUNCH_NS = 100000,
  DEEPEST_SLEEP = 3,
};

static void take_inner_frame(struct profile *profile, struct host_place *place,
                             const struct stack_key *frame) {
  const char *path = frame->binary ? strchr(frame->binary, ' ') : NULL;
  if (path) {
    place->library = intern(&profile->strings, base_name(path + 1));
    place->in_runtime |= is_runtime_frame(path + 1, NULL);
  } else if (frame->file) {
    const char *package = package_of(profile, frame->file);
    place->library = package ? package : place->library;
    place->in_import |= starts_with(frame->file, "<frozen importlib");
  }
}

/* Python's own sleep leaves no frame, while its locks and queues do. */
static bool is_in_sleep(struct profile *profile, const struct stack *stack,
                        const struct stack_owner *owner) {
  if (!stack->key.binary)
    return stack == owner->node;
  for (size_t depth = 0; stack && depth < DEEPEST_SLEEP; depth++, stack = stack->key.caller) {
    struct frame room;
    struct frame_list frames = frames_of_node(profile, &stack->key, &room);
    if (frames.count && frames.items[0].function && strstr(frames.items[0].function, "nanosleep"))
      return true;
  }
  return false;
}

struct host_place place_of_sample(struct profile *profile, struct map *known,
                                  const struct event *sample) {
  const struct stack *stack = sample->sample.stack;
  struct host_place place = place_of_stack(profile, known, stack);
  place.state = (uint16_t)sample->sample.state;
  place.in_sleep = place.line && place.state == GTAP_SLEEPING &&
                   is_in_sleep(profile, stack, stack_owner(profile, stack));
  return place;
}

struct host_place place_of_stack(struct profile *profile, struct map *known,
                                 const struct stack *stack) {
  if (!stack)
    return (struct host_place){0};
  struct host_place *place = map_get(known, (uintptr_t)stack);
  if (place)
    return *place;
  place = must(map_get_or_add(known, (uintptr_t)stack, sizeof *place));
  const struct stack_owner *owner = stack_owner(profile, stack);
  place->line = owner->line;
  place->is_python = has_python_frames(stack);
  size_t depth = 0;
  for (const struct stack *inner = stack; inner && inner != owner->node && depth < DEEPEST_STACK;
       inner = inner->key.caller, depth++)
    if (!inner->key.binary || !owner->node || inner->key.binary != owner->node->key.binary)
      take_inner_frame(profile, place, &inner->key);
  if (!place->line || place->in_runtime)
    place->library = NULL;
  return *place;
}

void add_sampled_time(struct index *times, struct host_place place, uint64_t ns) {
  struct sampled_time *time = index_entry(times, &place, sizeof place, sizeof *time);
  time->ns += ns;
}

struct division {
  struct wait_graph *graph;
  struct map callers; /* the lines and libraries that make GPU calls */
  struct index pairs;
};

/* All stretches between two operations, whatever their length. */
struct operation_pair {
  const struct operation *key[2];
  uint64_t count;
  uint64_t short_count;
};

static struct operation_pair *pair_of(struct division *division, const struct stretch_kind *kind) {
  const struct operation *key[2] = {kind->key.before, kind->key.after};
  return index_entry(&division->pairs, (const void *)key, sizeof key,
                     sizeof(struct operation_pair));
}

static bool makes_gpu_calls(const struct division *division, const void *line_or_library) {
  return line_or_library && map_get(&division->callers, (uintptr_t)line_or_library);
}

static bool is_launching(struct division *division, const struct stretch_kind *kind,
                         const struct host_place *place) {
  uint64_t mean_ns = kind->ns / kind->count;
  const struct operation_pair *pair = pair_of(division, kind);
  /* The few long stretches among many short ones were interrupted, and did nothing else. */
  bool is_short = is_short_stretch(kind) || pair->short_count >= pair->count - pair->count / 10;
  /* Python's stacks do not show the runtime's frames. */
  bool is_in_calls =
      place->in_runtime || ((place->is_python || !place->line) && 2 * kind->in_calls_ns > kind->ns);
  if (is_in_calls)
    return is_short || pair->count > 1;
  if (!place->line)
    return mean_ns < LONGEST_UNSEEN_LAUNCH_NS;
  if (place->library)
    return is_short && makes_gpu_calls(division, place->library);
  return is_short && makes_gpu_calls(division, place->line) && !is_blocked(place->state);
}

static void add_share(struct division *division, const struct stretch_kind *kind,
                      struct host_place place, double fraction) {
  struct host_share share = {place, fraction, is_launching(division, kind, &place), kind};
  if (share.is_launching && !place.line && kind->key.after)
    share.place.line = kind->key.after->place.line;
  APPEND(division->graph->shares, share);
}

static uint64_t sampled_ns_of(const struct stretch_kind *kind) {
  uint64_t ns = 0;
  FOR_EACH (time, kind->sampled.entries)
    ns += ((const struct sampled_time *)*time)->ns;
  return ns;
}

/* Taking a sample can delay the thread, which puts that stretch among the next longer ones. */
static const struct stretch_kind *holder_of_samples(const struct wait_graph *graph,
                                                    const struct stretch_kind *kind) {
  struct stretch_key key = kind->key;
  key.size++;
  const struct stretch_kind *longer = index_find(&graph->stretches, &key, sizeof key);
  bool has_them =
      !sampled_ns_of(kind) && longer && sampled_ns_of(longer) > longer->ns + kind->ns / 2;
  return has_them ? longer : kind;
}

static void divide(struct division *division, struct stretch_kind *kind) {
  const struct stretch_kind *holder = holder_of_samples(division->graph, kind);
  uint64_t sampled_ns = sampled_ns_of(holder);
  kind->first_share = division->graph->shares.count;
  FOR_EACH (entry, holder->sampled.entries) {
    const struct sampled_time *time = *entry;
    add_share(division, kind, time->place, (double)time->ns / (double)MAX(sampled_ns, 1));
  }
  if (!sampled_ns)
    add_share(division, kind, (struct host_place){.state = MIXED_STATES}, 1);
  kind->share_count = division->graph->shares.count - kind->first_share;
}

/* A call with no stack and no sample is taken to be on the line of the call that follows it at
 * once.
 */
static void borrow_lines(struct wait_graph *graph) {
  for (size_t at = graph->stretches.entries.count; at-- > 0;) {
    const struct stretch_kind *kind = graph->stretches.entries.items[at];
    if (!kind->key.before || !kind->key.after || 4 * kind->count < kind->key.before->count)
      continue;
    struct operation *call = graph->operations.entries.items[kind->key.before->number];
    if (!call->place.line && call->key.action == ACTION_CREATE)
      call->place = kind->key.after->place;
  }
}

void divide_stretches(struct wait_graph *graph) {
  struct division division = {.graph = graph};
  borrow_lines(graph);
  FOR_EACH_OPERATION (operation, graph) {
    uintptr_t line = (uintptr_t)operation->place.line;
    map_put(&division.callers, line, graph);
    if (line)
      note_gpu_function(graph, operation->place.line);
    if (has_command(operation))
      map_put(&division.callers, (uintptr_t)operation->place.library, graph);
    if (operation->key.action <= ACTION_COMMUNICATION) {
      map_put(&graph->kernel_places, line, graph);
      map_put(&graph->kernel_places, (uintptr_t)operation->place.library, graph);
    }
  }
  FOR_EACH (entry, graph->stretches.entries) {
    const struct stretch_kind *kind = *entry;
    struct operation_pair *pair = pair_of(&division, kind);
    pair->count += kind->count;
    pair->short_count += is_short_stretch(kind) ? kind->count : 0;
  }
  FOR_EACH (kind, graph->stretches.entries)
    divide(&division, *kind);
  index_free(&division.pairs);
  map_free(&division.callers);
}
