#include "analysis/totals/memory_course.h"

enum { MOST_MARKS = 1024, MOST_OWNERS = 1 << 16 };

/* False if the two are too far apart to share a mark. */
static bool absorb(const struct memory_curve *curve, struct memory_mark *mark,
                   struct memory_mark next) {
  if (mark->launch >> curve->doublings != next.launch >> curve->doublings)
    return false;
  mark->lowest = MIN(mark->lowest, next.lowest);
  mark->last = next.last;
  return true;
}

static void coarsen(struct memory_curve *curve) {
  struct memory_mark *marks = curve->marks.items;
  size_t last = 0;
  curve->doublings++;
  for (size_t at = 1; at < curve->marks.count; at++)
    if (!absorb(curve, &marks[last], marks[at]))
      marks[++last] = marks[at];
  curve->marks.count = last + 1;
}

static void set_bytes(struct memory_curve *curve, uint64_t launch, uint64_t bytes) {
  struct memory_mark mark = {curve->since, curve->bytes, curve->bytes};
  size_t count = curve->marks.count;
  if (launch > curve->since && !(count && absorb(curve, &curve->marks.items[count - 1], mark)))
    APPEND(curve->marks, mark);
  curve->since = launch;
  curve->bytes = bytes;
  while (curve->marks.count == MOST_MARKS)
    coarsen(curve);
}

uint64_t memory_curve_lowest(const struct memory_curve *curve, uint64_t from, uint64_t to) {
  if (curve->since <= from)
    return curve->bytes;
  uint64_t lowest = 0;
  FOR_EACH (mark, curve->marks) {
    if (mark->launch < from)
      lowest = mark->last;
    else if (mark->launch < to)
      lowest = mark->launch == from ? mark->lowest : MIN(lowest, mark->lowest);
  }
  return curve->since < to ? MIN(lowest, curve->bytes) : lowest;
}

static struct process_memory *process_of(const struct memory_course *course,
                                         const struct event *event) {
  return &course->processes[event->source->process->number];
}

static void take_launch(void *course, const struct event *launch) {
  struct process_memory *process = process_of(course, launch);
  const struct command *command = launch->command;
  if (!command_is_work(command))
    return;
  process->launches++;
  if (gtap_is_transfer(command->kind))
    return;
  if (!process->kernels++)
    process->with_kernels.first = process->launches - 1;
  process->with_kernels.end = process->launches;
}

static void count_for_line(struct memory_course *course, struct held_memory *pool,
                           const struct event *event) {
  uint64_t launch = process_of(course, event)->launches;
  uint64_t bytes = event->allocation.bytes;
  struct line_memory *owner = map_take(&pool->owners, event->allocation.handle);
  if (event->allocation.freed) {
    if (owner)
      set_bytes(&owner->curve, launch, owner->curve.bytes - MIN(bytes, owner->curve.bytes));
    return;
  }
  const struct own_line *line = lines_line_of_call(course->lines, event);
  owner = index_entry(&pool->lines, &line, sizeof(const struct own_line *), sizeof *owner);
  set_bytes(&owner->curve, launch, owner->curve.bytes + bytes);
  /* Where so many are alive, nearly all are the ones that stay, and they then count as such. */
  if (pool->owners.count == MOST_OWNERS)
    map_free(&pool->owners);
  must(map_put(&pool->owners, event->allocation.handle, owner) ? owner : NULL);
}

static void take_allocation(void *course, const struct event *event) {
  if (event->allocation.space == GTAP_SPACE_HOST || event->allocation.in_use == GTAP_UNKNOWN)
    return;
  struct process_memory *process = process_of(course, event);
  struct held_memory_key key = {event->source, allocation_pool(event)};
  struct held_memory *pool = index_entry(&process->pools, &key, sizeof key, sizeof *pool);
  set_bytes(&pool->curve, process->launches, event->allocation.in_use);
  if (event->allocation.handle && event->allocation.handle != GTAP_UNKNOWN &&
      event->allocation.bytes != GTAP_UNKNOWN)
    count_for_line(course, pool, event);
}

static void end_process(void *state, const struct process *process) {
  struct memory_course *course = state;
  FOR_EACH (pool, course->processes[process->number].pools.entries)
    map_free(&((struct held_memory *)*pool)->owners);
}

void memory_course_begin(struct memory_course *course, struct walk *walk, struct lines *lines) {
  size_t count = walk->profile->processes.entries.count;
  *course =
      (struct memory_course){lines, count, must(calloc(count + 1, sizeof *course->processes))};
  walk_add(walk, (struct pass){
                     .state = course,
                     .take = {[EVENT_ALLOCATION] = take_allocation, [EVENT_LAUNCH] = take_launch},
                     .end_process = end_process,
                     .calls = CALLS_SUMMED});
}

static void free_pool(struct held_memory *pool) {
  FOR_EACH (line, pool->lines.entries)
    free(((struct line_memory *)*line)->curve.marks.items);
  index_free(&pool->lines);
  map_free(&pool->owners);
  free(pool->curve.marks.items);
}

void memory_course_free(struct memory_course *course) {
  for (size_t at = 0; at < course->process_count; at++) {
    FOR_EACH (pool, course->processes[at].pools.entries)
      free_pool(*pool);
    index_free(&course->processes[at].pools);
  }
  free(course->processes);
}
