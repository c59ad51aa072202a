/* Findings on compiling: in builds, in later calls that finish them, and at first launches. */
#include "analysis/describe.h"
#include "analysis/findings/detector.h"
#include "support/short_names.h"

enum { FEWEST_REBUILDS = 2, FEWEST_BUILDS_IN_LOOP = 8, A_FEW_PROGRAMS = 4 };

/* A few programs take so long when the driver's cache does not have them yet. */
static const double first_run_ns = 3.0 * NS_PER_SECOND;

struct compile_time {
  uint64_t builds;

  double build_ns;
  double late_ns;
  double first_launch_ns;
  const struct operation *latest_call; /* the longest of those that came after a build */
};

static bool compiles(const struct operation *operation) {
  return is_build_operation(operation) || has_trait(operation, TRAIT_FIRST_LAUNCH);
}

static struct compile_time time_of(const struct culprits *culprits) {
  struct compile_time time = {0};
  FOR_EACH (each, culprits->all) {
    const struct operation *operation = *each;
    if (operation->key.action == ACTION_BUILD) {
      time.builds += operation->count;
      time.build_ns += (double)operation->call_ns;
    } else if (operation->key.action == ACTION_LATE_BUILD) {
      time.late_ns += (double)operation->call_ns;
      if (!time.latest_call || operation->call_ns > time.latest_call->call_ns)
        time.latest_call = operation;
    } else {

      time.first_launch_ns += compiling_ns_of(operation);
    }
  }
  return time;
}

static double all_of(const struct compile_time *time) {
  return time->build_ns + time->late_ns + time->first_launch_ns;
}

static void show_time(const struct subject *subject, struct finding *finding,
                      const struct compile_time *time) {
  OWNED char *builds = describe_count(time->builds, "build", "builds");
  if (time->builds)
    SHOW(finding, "%s took %s", builds, as_time(whole_ns(time->build_ns)).text);
  if (time->latest_call)
    SHOW(finding, "the driver compiled for %s in %s", as_time(whole_ns(time->late_ns)).text,
         time->latest_call->key.name);
  if (time->first_launch_ns > 0)
    SHOW(finding, "kernels were held up for %s at their first launch",
         as_time(whole_ns(time->first_launch_ns)).text);
  show_rest_of_lines(subject, finding, all_of(time));
}

/* A process's first build also starts the compiler, and the next would do that in its place. */
static void keep_start_of_compiler(const struct subject *subject) {
  const struct operation *first = NULL;
  uint64_t later = 0;
  uint64_t later_ns = 0;
  bool any_is_left = false;
  FOR_EACH_OPERATION (operation, subject->graph) {
    if (operation->key.action != ACTION_BUILD)
      continue;
    any_is_left |= !is_removed(subject->edit, operation);
    later += first ? operation->count : 0;
    later_ns += first ? operation->call_ns : 0;
    first = first ? first : operation;
  }
  if (later && any_is_left && is_removed(subject->edit, first) && later_ns / later < first->call_ns)
    edit_of(subject->edit, first)->call =
        1 - (double)later_ns / (double)later / (double)first->call_ns;
}

/* With a build go the calls that make its program and kernels, and its line's other work, such as
 * generating the source. */
static void remove_compiling(const struct subject *subject, const struct culprits *culprits) {
  struct map lines = {0};
  FOR_EACH (each, culprits->all) {
    struct operation_edit *costs = edit_of(subject->edit, *each);
    costs->stall = 0;
    costs->call = is_build_operation(*each) || (*each)->call_ns > (*each)->count * STALL_NS ? 0 : 1;
    if ((*each)->key.action == ACTION_BUILD)
      map_put(&lines, (uintptr_t)(*each)->place.line, &lines);
  }
  edit_remove_lines(subject->edit, subject->earlier, WHOLE_LINE);
  uint64_t builds = time_of(culprits).builds;
  FOR_EACH (share, subject->graph->shares) {
    const struct operation *next = share->kind->key.after;
    const struct operation *last = share->kind->key.before;
    bool is_by_creation =
        (next && next->key.action >= ACTION_CREATE) || (last && last->key.action >= ACTION_CREATE);
    if (is_by_creation && 4 * share->kind->count > builds && share->kind->count <= 2 * builds &&
        builds > 1 && share->place.line && !share->place.in_import &&
        map_get(&lines, (uintptr_t)share->place.line))
      *edit_of_share(subject->edit, share) = 0;
  }
  map_free(&lines);
  keep_start_of_compiler(subject);
}

/* The line of a first launch is not where anything can be changed. */
static void point_at_builds(const struct subject *subject, struct finding *finding,
                            const struct culprits *culprits) {
  struct culprits builds = {0};
  FOR_EACH (each, culprits->all)
    if (is_build_operation(*each))
      add_culprit(&builds, *each);
  point_at(subject, finding, builds.count ? &builds : culprits);
  culprits_free(&builds);
}

static bool is_rebuild(const struct subject *subject, const struct operation *operation) {
  (void)subject;
  return compiles(operation) && has_trait(operation, TRAIT_REBUILT);
}

static void repeated_builds(const struct subject *subject, struct finding *finding) {
  struct culprits repeats = find_culprits(subject, is_rebuild);
  struct compile_time time = time_of(&repeats);
  if (time.builds >= FEWEST_REBUILDS) {
    remove_compiling(subject, &repeats);
    point_at_builds(subject, finding, &repeats);
    SAY(finding,
        "A program that had been built already was built again %s times%s, with the same options.",
        as_count(time.builds).text, at_line(finding->site).text);
    show_time(subject, finding, &time);
  }
  culprits_free(&repeats);
}

static uint64_t most_loads_of_one_module(const struct process *process) {
  struct index seen = {0};
  uint64_t most = 0;
  FOR_EACH (source, process->sources) {
    FOR_EACH (module, (*source)->modules) {
      struct loads {
        struct module key;
        uint64_t count;
      } *loads = index_entry(&seen, module, sizeof *module, sizeof *loads);
      loads->count += module->origin != NULL;
      most = MAX(most, loads->count);
    }
  }
  index_free(&seen);
  return most;
}

static void repeated_loads(const struct subject *subject, struct finding *finding) {
  uint64_t loads = most_loads_of_one_module(subject->process);
  if (loads <= FEWEST_REBUILDS)
    return;
  SAY(finding, "The same code object was loaded %s times on one device.", as_count(loads).text);
  SHOW(finding, "`gputap report --format json` lists the modules");
}

static bool is_unused(const struct subject *subject, const struct operation *operation) {
  const struct program_use *program = operation->key.program;
  return is_build_operation(operation) && !has_trait(operation, TRAIT_REBUILT) && program &&
         program->is_known && !program->was_launched &&
         program->binaries_before == subject->graph->loaded_binaries &&
         !(analysis_missing(subject->analysis, subject->process).effects & MISSING_STRETCHES);
}

static void unused_programs(const struct subject *subject, struct finding *finding) {
  struct culprits unused = find_culprits(subject, is_unused);
  struct compile_time time = time_of(&unused);
  if (time.builds) {
    remove_compiling(subject, &unused);
    point_at_builds(subject, finding, &unused);
    OWNED char *programs = describe_count(time.builds, "program was", "programs were");
    SAY(finding, "%s built%s and never launched. Compiling %s took %s.", programs,
        at_line(finding->site).text, plural(time.builds, "it", "them"),
        as_time(whole_ns(all_of(&time))).text);
    show_time(subject, finding, &time);
  }
  if (time.late_ns > time.build_ns)
    finding->remedy =
        "Build each program when it is first needed. Most of the time went to fetching their "
        "binaries: if that filled a cache, the next run is faster already.";
  culprits_free(&unused);
}

static bool is_needed_compiling(const struct subject *subject, const struct operation *operation) {
  return compiles(operation) && !has_trait(operation, TRAIT_REBUILT) &&
         !is_unused(subject, operation) && edit_of(subject->earlier, operation)->stall > 0;
}

static bool is_compiling_in_loop(const struct subject *subject, const struct operation *operation) {
  return is_needed_compiling(subject, operation) && operation->steady_count > 0;
}

/* Many programs for few kernels differ only in their constants. With steps, any that are built
 * during them are taken to. */
static void programs_in_loop(const struct subject *subject, struct finding *finding) {
  struct culprits late = find_culprits(subject, is_compiling_in_loop);
  struct compile_time time = time_of(&late);
  struct map names = {0};
  FOR_EACH_OPERATION (operation, subject->graph)
    if (operation->key.action == ACTION_KERNEL)
      map_put(&names, (uintptr_t)operation->key.name, &names);
  if (time.builds >= FEWEST_BUILDS_IN_LOOP && (subject->steps || time.builds > 2 * names.count)) {
    remove_compiling(subject, &late);
    point_at_builds(subject, finding, &late);
    SAY(finding, "A new program is built%s as the run goes on, %s times in all.",
        at_line(finding->site).text, as_count(time.builds).text);
    show_time(subject, finding, &time);
  }
  map_free(&names);
  culprits_free(&late);
}

static bool is_for_new_shape(const struct subject *subject, const struct operation *operation) {
  const struct program_use *program = operation->key.program;
  return has_trait(operation, TRAIT_FIRST_LAUNCH) && is_compiling_in_loop(subject, operation) &&
         (!program || program->builds <= 1) && operation->count >= FEWEST_BUILDS_IN_LOOP &&
         compiling_ns_of(operation) >= (double)operation->count * SHORTEST_GAP_NS;
}

static void shapes_in_loop(const struct subject *subject, struct finding *finding) {
  struct culprits launches = find_culprits(subject, is_for_new_shape);
  if (launches.count) {
    struct compile_time time = time_of(&launches);
    remove_compiling(subject, &launches);
    OWNED char *name = short_kernel_name(point_at(subject, finding, &launches)->key.name);
    SAY(finding,
        "The sizes of %s%s changed %s times, and each time the driver held it up as if to compile "
        "it.",
        name, at_line(finding->site).text, as_count(launches.count).text);
    show_time(subject, finding, &time);
  }
  culprits_free(&launches);
}

static bool is_late_build(const struct subject *subject, const struct operation *operation) {
  return operation->key.action == ACTION_LATE_BUILD && is_needed_compiling(subject, operation);
}

static void compiling(const struct subject *subject, struct finding *finding) {
  struct culprits culprits = find_culprits(subject, is_needed_compiling);
  struct compile_time time = time_of(&culprits);
  bool is_needless =
      time.latest_call && 2 * time.late_ns > all_of(&time) && !subject->graph->loaded_binaries;
  if (is_needless) {
    culprits_free(&culprits);
    culprits = find_culprits(subject, is_late_build);
  }
  if (is_needless || time.builds > A_FEW_PROGRAMS || all_of(&time) > first_run_ns) {
    remove_compiling(subject, &culprits);
    point_at_builds(subject, finding, &culprits);
    show_time(subject, finding, &time);
    OWNED char *call = is_needless ? format_text(" inside %s", time.latest_call->key.name) : NULL;
    SAY(finding, "Compiling kernels%s%s took %s.", call ? call : "", at_line(finding->site).text,
        as_time(whole_ns(call ? time.late_ns : all_of(&time))).text);
  }
  if (is_needless)
    finding->remedy =
        "That call makes the driver compile every kernel of a program. Leave it out, or make it "
        "once and keep its result. If this run filled such a cache, the next is faster already.";
  culprits_free(&culprits);
}

const struct detector build_detectors[] = {
    {"repeated-builds", repeated_builds, EDITS_GRAPH | IS_WASTE | IS_EASY, 0,
     "Build it once, and keep the program and its kernels."},
    {"repeated-builds", programs_in_loop, EDITS_GRAPH | IS_EASY, 0,
     "If they differ only in constants or sizes, pass those as kernel arguments, or keep the sizes "
     "the same, and build once."},
    {"repeated-builds", shapes_in_loop, EDITS_GRAPH | IS_EASY, 0,
     "Launch it with one work-group size, and round the global size up to fit."},
    {"repeated-builds", repeated_loads, ASKS_PROCESS | IS_LINT, 0, "Load it once, and keep it."},
    {"unused-programs", unused_programs, EDITS_GRAPH, 0,
     "Build each program when it is first needed."},
    {"compiling", compiling, EDITS_GRAPH | IS_WORK | IS_DONE_ONCE, 0,
     "Keep the compiled kernels between runs: turn the driver's cache on, or save the binaries and "
     "load them. If this run filled such a cache, the next is faster already."},
    {0},
};
