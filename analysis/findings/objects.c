/* Findings on objects that are made again and again, or never released. */
#include "analysis/findings/objects.h"

#include "analysis/describe.h"

enum { FEWEST_REALLOCATIONS = 20, FEWEST_REMAKES = 5, LEAK_BEYOND_CACHES = 100 };

bool is_about_object(const struct operation *operation, const char *kind) {
  return operation->function && operation->function->object &&
         strcmp(operation->function->object, kind) == 0;
}

static bool is_about_memory(const struct operation *operation) {
  return is_about_object(operation, "memory") || is_about_object(operation, "pointer");
}

static bool are_of_one_kind(const struct operation *a, const struct operation *b) {
  return is_about_memory(a) ? is_about_memory(b) : is_about_object(b, a->function->object);
}

/* A release has no stack. So all of a kind lose the share of its creations that has gone. */
static void remove_releases(const struct subject *subject) {
  FOR_EACH_OPERATION (release, subject->graph) {
    if (release->key.action != ACTION_RELEASE || !release->function)
      continue;
    double made = 0;
    double left = 0;
    FOR_EACH_OPERATION (creation, subject->graph) {
      if (creation->key.action != ACTION_CREATE || !are_of_one_kind(release, creation))
        continue;
      made += (double)creation->count;
      left += (double)creation->count * edit_of(subject->edit, creation)->call;
    }
    if (left < made)
      edit_scale(subject->edit, release, 10 * left < made ? 0 : left / made);
  }
}

void remove_objects_beside(const struct subject *subject, const struct culprits *culprits) {
  struct map lines = {0};
  FOR_EACH (operation, culprits->all)
    map_put(&lines, (uintptr_t)(*operation)->place.line, &lines);
  FOR_EACH_OPERATION (operation, subject->graph)
    if (operation->key.action == ACTION_CREATE && map_get(&lines, (uintptr_t)operation->place.line))
      edit_scale(subject->edit, operation, 0);
  map_free(&lines);
  remove_releases(subject);
}

/* What a line does round making an object goes too, unless it may be for a launch there. */
static void remove_creations(const struct subject *subject, const struct culprits *creations) {
  bool serves_launches = false;
  FOR_EACH (creation, creations->all) {
    edit_scale(subject->edit, *creation, 0);
    serves_launches |=
        is_about_memory(*creation) && launches_kernels(subject->graph, (*creation)->place.line);
  }
  remove_releases(subject);
  edit_remove_lines(subject->edit, subject->earlier, serves_launches ? LAUNCHING_TIME : WHOLE_LINE);
}

static bool is_allocation_in_loop(const struct subject *subject,
                                  const struct operation *operation) {
  (void)subject;
  return operation->key.action == ACTION_CREATE && is_about_memory(operation) &&
         !has_trait(operation, TRAIT_POOLED) && operation->steady_count >= FEWEST_REMAKES;
}

static bool has_allocating_calls(const struct subject *subject) {
  FOR_EACH_OPERATION (operation, subject->graph)
    if (operation->key.action == ACTION_CREATE && is_about_memory(operation))
      return true;
  return false;
}

/* On a CPU, new memory gets its pages when a command first touches it. No record shows that, but
 * it takes about twice as long as giving the pages back does. */
static void remove_page_faults(const struct subject *subject, struct finding *finding) {
  const double most_of_commands = 0.8;
  double release_ns = 0;
  double device_ns = 1;
  FOR_EACH_OPERATION (operation, subject->graph) {
    if (operation->key.action == ACTION_RELEASE && is_about_memory(operation))
      release_ns += operation->steady_call_ns;
    device_ns += is_on_cpu(operation) ? operation->steady_device_ns : 0;
  }
  double faults_ns = MIN(2 * release_ns, most_of_commands * device_ns);
  FOR_EACH_OPERATION (operation, subject->graph)
    if (is_on_cpu(operation) && operation->steady_count > 0)
      edit_of(subject->edit, operation)->device *= 1 - faults_ns / device_ns;
  if (faults_ns >= STALL_NS)
    SHOW(finding, "freeing took %s, so the commands are taken to have spent %s on page faults",
         as_time(whole_ns(release_ns)).text, as_time(whole_ns(faults_ns)).text);
}

static void allocation_in_loop(const struct subject *subject, struct finding *finding) {
  const struct process_objects *objects =
      &subject->analysis->objects.processes[subject->process->number];
  struct culprits allocations = find_culprits(subject, is_allocation_in_loop);
  bool is_often = objects->reallocations >= FEWEST_REALLOCATIONS;
  if (is_often && !allocations.count && !has_allocating_calls(subject)) {
    SAY(finding, "Device memory was freed and allocated again %s times.",
        as_count(objects->reallocations).text);
    SHOW(finding, "those calls were not recorded, so their time is not known");
  } else if (is_often && allocations.count) {
    remove_creations(subject, &allocations);
    point_at(subject, finding, &allocations);
    SAY(finding, "Device memory is allocated %s%s, and freed again.",
        how_often(subject, &allocations).text, at_line(finding->site).text);
    SHOW(finding, "the %s allocations took %s", as_count(allocations.count).text,
         as_time(allocations.call_ns).text);
    if (allocations.bytes)
      SHOW(finding, "they were filled with %s from the host", as_bytes(allocations.bytes).text);
    else
      remove_page_faults(subject, finding);
  }
  culprits_free(&allocations);
}

/* Programs are for the findings on builds. Kernels of many programs are each made once. */
static bool is_remade(const struct subject *subject, const struct operation *operation) {
  if (operation->key.action != ACTION_CREATE || !operation->function ||
      is_about_memory(operation) || is_about_object(operation, "program") ||
      operation->steady_count < FEWEST_REMAKES)
    return false;
  double builds = 0;
  FOR_EACH_OPERATION (other, subject->graph)
    builds += other->key.action == ACTION_BUILD ? other->steady_count : 0;
  return !is_about_object(operation, "kernel") || operation->steady_count > 4 * builds;
}

static void objects_in_loop(const struct subject *subject, struct finding *finding) {
  struct culprits remade = find_culprits(subject, is_remade);
  if (remade.count) {
    remove_creations(subject, &remade);
    const struct operation *main = point_at(subject, finding, &remade);
    struct culprits alike = {.count = main->count, .steady_count = main->steady_count};
    SAY(finding, "A new %s is made %s%s.", main->function->object, how_often(subject, &alike).text,
        at_line(finding->site).text);
    FOR_EACH (creation, remade.all)
      SHOW(finding, "%s calls of %s took %s", as_count((*creation)->count).text,
           (*creation)->key.name, as_time((*creation)->call_ns).text);
    show_rest_of_lines(subject, finding, (double)remade.call_ns);
  }
  culprits_free(&remade);
}

static void leaked_objects(const struct subject *subject, struct finding *finding) {
  if (subject->process->state != STATE_CLOSED)
    return;
  const struct process_objects *objects =
      &subject->analysis->objects.processes[subject->process->number];
  uint64_t leaked = 0;
  for (size_t at = 0; at < MOST_OBJECT_KINDS; at++) {
    const struct object_count *object = &objects->kinds[at];
    if (object->alive < (object->may_be_pooled ? LEAK_BEYOND_CACHES : 1))
      continue;
    leaked += (uint64_t)object->alive;
    SHOW(finding, "%s: %s", object->kind, as_count((uint64_t)object->alive).text);
  }
  OWNED char *count =
      describe_count(leaked, "object or reference was", "objects or references were");
  if (leaked)
    SAY(finding, "%s never released.", count);
}

const struct detector object_detectors[] = {
    {"allocation-in-loop", allocation_in_loop, EDITS_GRAPH | IS_WASTE | IS_EASY, 0,
     "Allocate before the loop and reuse the memory, or take it from a pool."},
    {"objects-in-loop", objects_in_loop, EDITS_GRAPH | IS_WASTE | IS_EASY, 0,
     "Make it once, before the loop, and keep it."},
    {"leaked-objects", leaked_objects, ASKS_PROCESS | IS_LINT, MISSING_ANYTHING,
     "Release each when it is done with. That matters where their number grows with the run."},
    {0},
};
