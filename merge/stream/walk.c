#include "merge/stream/walk.h"

#include "merge/read/limits.h"
#include "merge/stream/device_states.h"
#include "merge/stream/memory_levels.h"
#include "merge/stream/merger.h"
#include "merge/stream/process_ends.h"
#include "merge/stream/read_ahead.h"
#include "merge/stream/scopes.h"
#include "merge/timeline.h"

enum {
  /* Of decoded events that wait for their turn. An export needs more room for other things. */
  MOST_WAITING_BYTES = 48 << 20,
  MOST_WAITING_BYTES_ACROSS_HOSTS = 24 << 20,
  EVENTS_BETWEEN_CHECKS = 4096,
  PROGRESS_STEPS_OF_A_CHUNK = 100,
};

struct receiver {
  void (*take)(void *state, const struct event *event);
  void *state;
  bool selected_only;
};

struct walker {
  const struct walk *walk;
  ARRAY(struct receiver) receivers[EVENT_KIND_COUNT];
  struct decode_request request;
  bool selected_only;
  bool across_hosts;

  struct merger merger;
  struct memory_levels levels;
  struct device_states states;
  struct scopes scopes;
  bool uses_scopes;
  int64_t *process_ends;
  size_t *holds; /* by process number: its unread chunks and its lists. It ends with the last. */
  size_t chunks_opened;
  size_t chunk_count;
  size_t events_until_check;
  bool stopped;
};

struct source_group {
  struct source **items;
  size_t count;
};

static void add_pass(struct walker *walker, const struct pass *pass) {
  walker->selected_only &= pass->selected_only;
  walker->across_hosts |= pass->across_hosts;
  if (pass->take[EVENT_CALL])
    walker->request.calls = MIN(walker->request.calls, pass->calls);
  for (unsigned kind = 0; kind < EVENT_KIND_COUNT; kind++) {
    if (!pass->take[kind])
      continue;
    APPEND(walker->receivers[kind],
           (struct receiver){pass->take[kind], pass->state, pass->selected_only});
    walker->request.kinds |= 1U << (kind == EVENT_LAUNCH ? EVENT_COMMAND : kind);
  }
}

static void hold_process(struct walker *walker, const struct process *process) {
  if (process)
    walker->holds[process->number]++;
}

static void release_process(void *context, const struct process *process) {
  struct walker *walker = context;
  if (!process || --walker->holds[process->number])
    return;
  FOR_EACH (pass, walker->walk->passes)
    if (pass->end_process)
      pass->end_process(pass->state, process);
}

static void add_list(struct walker *walker, struct event_list *list,
                     const struct process *process) {
  hold_process(walker, process);
  merger_add(&walker->merger, list, process);
}

static void check_on_progress(struct walker *walker) {
  const struct walk *walk = walker->walk;
  int error = walker->merger.spill.error;
  /* Events that could not be written stay in memory. Within one host there is room for that. */
  if (error && (walker->across_hosts || walker->merger.spill.lost_events) && !walk->profile->error)
    walk->profile->error =
        format_text("cannot sort the events in %s: %s. Set TMPDIR to another directory",
                    walk->query->scratch, strerror(error));
  walker->stopped |= walk->profile->error != NULL;
  FOR_EACH (pass, walk->passes)
    walker->stopped |= pass->out && ferror(pass->out);
  walker->events_until_check = EVENTS_BETWEEN_CHECKS + walker->merger.heap.count;
  if (!walk->query->progress)
    return;
  double done = MAX((double)walker->chunks_opened - merger_lists_left(&walker->merger), 0);
  walk->query->progress((size_t)(done * PROGRESS_STEPS_OF_A_CHUNK),
                        walker->chunk_count * PROGRESS_STEPS_OF_A_CHUNK + 1);
}

/* What range an event is in depends on what came before it. */
static bool skips_early_chunks(const struct walker *walker) {
  return walker->selected_only && walker->walk->query->from > 0 &&
         !scopes_follow_ranges(&walker->scopes);
}

static inline void deliver(void *state, const struct event *event) {
  const struct walker *walker = state;
  FOR_EACH (receiver, walker->receivers[event->kind])
    if (event->selected || !receiver->selected_only)
      receiver->take(receiver->state, event);
}

static void begin_scopes(struct walker *walker) {
  const struct query *query = walker->walk->query;
  walker->scopes = (struct scopes){walker->walk->profile, query, deliver, .context = walker};
  FOR_EACH (pass, walker->walk->passes)
    if (pass->current_range) {
      walker->scopes.current_range = pass->current_range;
      walker->scopes.passes_over = pass->passes_over;
    }
  walker->uses_scopes = query_has_scope(query) || scopes_follow_ranges(&walker->scopes);
  if (walker->uses_scopes)
    walker->request.kinds |= 1U << EVENT_RANGE | 1U << EVENT_COMMAND;
  if (query_has_scope(query))
    walker->request.calls = MIN(walker->request.calls, CALLS_WITHOUT_ARGUMENTS);
}

static void deliver_before(struct walker *walker, int64_t time) {
  for (const struct event *event;
       !walker->stopped && (event = merger_next(&walker->merger, time));) {
    if (UNLIKELY(event->kind == EVENT_ALLOCATION) && event->allocation.is_unordered &&
        !skips_early_chunks(walker))
      event = memory_levels_correct(&walker->levels, event);
    if (UNLIKELY(event->kind == EVENT_DEVICE_STATE) &&
        !(event = device_states_sift(&walker->states, event)))
      continue;
    if (UNLIKELY(walker->uses_scopes))
      scopes_take(&walker->scopes, event);
    else
      deliver(walker, event);
    if (UNLIKELY(!--walker->events_until_check))
      check_on_progress(walker);
  }
}

static void add_omission(const struct walker *walker, struct event_list *list,
                         const struct source *source, enum omission reason, struct interval span) {
  const struct query *query = walker->walk->query;
  *event_list_add(list) = (struct event){
      .start = span.start,
      .end = MAX(span.start, span.end),
      .source = source,
      .thread = GTAP_UNKNOWN,
      .kind = EVENT_NOT_RECORDED,
      .selected =
          query_shows(query, source->process) && span.end >= query->from && span.start <= query->to,
      .range = {.id = GTAP_UNKNOWN, .reason = reason},
  };
}

/* No record can tell of these, so the file's header does. */
static void add_omissions(struct walker *walker, const struct source *source) {
  struct interval dropped = timeline_drops(source);
  struct interval overwritten = {source->base_ns, timeline_overwritten_until(source)};
  if (!source->process || source->header.flags & GTAP_HEADER_REDUCED ||
      (dropped.end == INT64_MIN && overwritten.end == INT64_MIN))
    return;
  struct event_list *list = event_list_create(false);
  if (dropped.end != INT64_MIN)
    add_omission(walker, list, source, OMITTED_BY_DROPS, dropped);
  if (overwritten.end != INT64_MIN)
    add_omission(walker, list, source, OMITTED_BY_OVERWRITING, overwritten);
  event_list_sort(list);
  add_list(walker, list, source->process);
}

/* Takes the long ranges out of their chunks, which then need not be opened before their time. */
static void read_long_ranges(struct walker *walker, struct plan *plan) {
  struct plan suspects = {0};
  FOR_EACH (planned, *plan)
    if (planned->long_ranges_before != INT64_MIN)
      APPEND(suspects, *planned);
  if (!suspects.count)
    return;
  struct decode_request request = walker->request;
  request.long_ranges_only = true;
  struct read_ahead *ahead = read_ahead_start(&suspects, &request);
  FOR_EACH (planned, *plan) {
    if (planned->long_ranges_before == INT64_MIN)
      continue;
    struct decoded_chunk decoded = read_ahead_next(ahead);
    planned->opens_at = decoded.rest_begins;
    add_list(walker, decoded.list, planned->chunk->source->process);
  }
  read_ahead_end(ahead);
  free(suspects.items);
}

/* The heart of the stream. Once a chunk is open, no event still to be read is earlier than the next
 * chunk's `opens_at`, so all before that time can go to the passes. */
static void read_plan(struct walker *walker, const struct plan *plan) {
  struct pairing pairing = {0};
  struct read_ahead *ahead = read_ahead_start(plan, &walker->request);
  for (size_t at = 0; at < plan->count && !walker->stopped; at++) {
    const struct source *source = plan->items[at].chunk->source;
    struct decoded_chunk decoded = read_ahead_next(ahead);
    if (decoded.too_many_records)
      limits_refuse(source, MOST_RECORDS_IN_CHUNK, "records in one chunk");
    add_list(walker, decoded.list, source->process);
    release_process(walker, source->process);
    walker->chunks_opened++;
    walker->stopped |= walker->walk->profile->error != NULL;

    int64_t complete_until = at + 1 < plan->count ? plan->items[at + 1].opens_at : INT64_MAX;
    pairing_take(&pairing, &decoded.unpaired);
    struct event_list *paired = pairing_decide(&pairing, &complete_until);
    if (paired)
      merger_add(&walker->merger, paired, NULL);
    if (walker->merger.spill.error)
      check_on_progress(walker);
    deliver_before(walker, complete_until);
  }
  read_ahead_end(ahead);
  pairing_free(&pairing);
  deliver_before(walker, INT64_MAX);
}

static bool has_paired_runtimes(const struct source *source) {
  return source->process && source->process->has_paired_runtimes;
}

static void walk_group(struct walker *walker, struct source_group group) {
  struct plan plan = {0};
  struct query read = *walker->walk->query;
  if (scopes_follow_ranges(&walker->scopes))
    read.from = INT64_MIN;
  FOR_EACH (source, group)
    plan_add_source(&plan, *source, &read, walker->selected_only,
                    (*source)->process ? walker->process_ends[(*source)->process->number] : 0);
  FOR_EACH (planned, plan)
    hold_process(walker, planned->chunk->source->process);
  /* Paired commands come in lists that belong to no one process. */
  FOR_EACH (source, group)
    if (has_paired_runtimes(*source))
      hold_process(walker, (*source)->process);
  FOR_EACH (source, group)
    add_omissions(walker, *source);
  read_long_ranges(walker, &plan);
  plan_sort(&plan);
  read_plan(walker, &plan);
  FOR_EACH (source, group)
    if (has_paired_runtimes(*source))
      release_process(walker, (*source)->process);
  free(plan.items);
}

static int compare_by_machine(const void *left, const void *right) {
  const struct source *a = *(struct source *const *)left;
  const struct source *b = *(struct source *const *)right;
  return a->machine != b->machine ? COMPARE(a->machine->number, b->machine->number)
                                  : COMPARE(a->number, b->number);
}

static bool needs_launcher(const struct walker *walker, const struct source *launcher) {
  return walker->receivers[EVENT_DEVICE_STATE].count ||
         (walker->receivers[EVENT_SAMPLE].count && launcher->sampled_threads.count);
}

static void walk_sources(struct walker *walker) {
  const struct walk *walk = walker->walk;
  ARRAY(struct source *) sources = {0};
  FOR_EACH (source, walk->profile->sources) {
    const struct process *process = (*source)->process;
    bool is_needed = process ? !walker->selected_only || query_shows(walk->query, process)
                             : needs_launcher(walker, *source);
    if (!is_needed)
      continue;
    APPEND(sources, *source);
    walker->chunk_count += (*source)->chunks.count;
  }
  SORT(sources, compare_by_machine);
  for (size_t first = 0, end = 0; first < sources.count && !walker->stopped; first = end) {
    const struct machine *machine = sources.items[first]->machine;
    while (end < sources.count && (walker->across_hosts || sources.items[end]->machine == machine))
      end++;
    walk_group(walker, (struct source_group){&sources.items[first], end - first});
  }
  free(sources.items);
}

void walk_run(struct walk *walk) {
  struct profile *profile = walk->profile;
  struct walker walker = {
      .walk = walk,
      .request = {.query = walk->query, .calls = CALLS_SUMMED},
      .selected_only = true,
      .holds = must(calloc(profile->processes.entries.count + 1, sizeof(size_t))),
      .process_ends = process_ends(profile),
      .events_until_check = 1,
      .stopped = profile->error != NULL,
  };
  FOR_EACH (pass, walk->passes)
    add_pass(&walker, pass);
  begin_scopes(&walker);
  walker.merger = (struct merger){
      .most_bytes = walker.across_hosts ? MOST_WAITING_BYTES_ACROSS_HOSTS : MOST_WAITING_BYTES,
      .spill = {.directory = walk->query->scratch},
      .list_ended = release_process,
      .context = &walker};
  device_states_begin(&walker.states, profile, walk->query);
  walk_sources(&walker);
  check_on_progress(&walker);
  if (walk->query->progress)
    walk->query->progress(1, 1);
  merger_free(&walker.merger);
  memory_levels_free(&walker.levels);
  scopes_free(&walker.scopes);
  device_states_free(&walker.states);
  event_list_free_spares();
  for (size_t kind = 0; kind < EVENT_KIND_COUNT; kind++)
    free(walker.receivers[kind].items);
  free(walker.holds);
  free(walker.process_ends);
  free(walk->passes.items);
}

void walk_once(struct profile *profile, const struct query *query, struct pass pass) {
  struct walk walk = {.profile = profile, .query = query};
  walk_add(&walk, pass);
  walk_run(&walk);
}
