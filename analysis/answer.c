#include "analysis/answer.h"

#include "base/files.h"
#include "support/short_names.h"

const char *const bound_names[BOUND_COUNT] = {"device",   "transfers", "communication",
                                              "launches", "host",      "unknown"};

enum { MOST_KERNELS_NAMED = 3 };

static double judged_ns(const struct answer *answer, const double ns[PHASE_COUNT]) {
  return answer->steps ? ns[PHASE_STEADY] : total_of_phases(ns);
}

double answer_part_ns(const struct answer *answer, enum path_part part) {
  return answer->steps ? answer->path.parts[PHASE_STEADY][part] : path_part_ns(&answer->path, part);
}

double answer_step_ns(const struct answer *answer) {
  return time_of_a_step(answer->steps, answer->phase_ns[PHASE_STEADY]);
}

bool answer_has_no_advice(const struct answer *answer) {
  return answer->graph && (!answer->findings.count || answer->findings.items[0].is_minor);
}

static enum bound bound_of(const struct answer *answer) {
  const double ns[BOUND_UNKNOWN] = {
      [BOUND_DEVICE] = answer_part_ns(answer, PATH_KERNELS),
      [BOUND_TRANSFERS] = answer_part_ns(answer, PATH_TRANSFERS),
      [BOUND_COMMUNICATION] = answer_part_ns(answer, PATH_COMMUNICATION),
      [BOUND_LAUNCHES] = answer_part_ns(answer, PATH_LAUNCHES),
      [BOUND_HOST] = answer_part_ns(answer, PATH_HOST) + answer_part_ns(answer, PATH_COMPILING)};
  enum bound largest = BOUND_DEVICE;
  for (enum bound bound = 0; bound < BOUND_UNKNOWN; bound++)
    if (ns[bound] > ns[largest])
      largest = bound;
  return ns[largest] > 0 ? largest : BOUND_UNKNOWN;
}

static int compare_work(const void *left, const void *right) {
  const struct critical_work *a = *(void *const *)left;
  const struct critical_work *b = *(void *const *)right;
  return a->ns != b->ns ? COMPARE(b->ns, a->ns) : strcmp(a->name, b->name);
}

static void take_piece(void *state, const struct path_piece *piece) {
  struct answer *answer = state;
  const struct operation *operation = operation_of(answer->graph, piece->node);
  if (piece->kind != PIECE_DEVICE || (answer->steps && piece->phase != PHASE_STEADY))
    return;
  struct critical_work *work =
      index_entry(&answer->work, &operation->key.name, sizeof(void *), sizeof *work);
  work->part = part_of_piece(answer->graph, piece);
  work->ns += piece->ns * piece->node->weight;
}

static void follow_path(struct answer *answer, const struct wait_graph *graph) {
  struct edit none = edit_create(graph);
  struct replay replay = replay_create(graph);
  replay_run(&replay, &none);
  answer->path = critical_path_of(&replay, &none);
  for (size_t phase = 0; phase < PHASE_COUNT; phase++)
    answer->phase_ns[phase] =
        MAX(replay.phase_ns[phase] - answer->path.parts[phase][PATH_NOT_RECORDED], 0);
  replay_trace(&replay, &none, take_piece, answer);
  SORT(answer->work.entries, compare_work);
  replay_free(&replay);
  edit_free(&none);
  FOR_EACH (share, graph->shares)
    if (share->place.state == GTAP_WAITING_FOR_CPU)
      answer->without_cpu_ns +=
          total_of_phases(answer->path.shares[share - graph->shares.items].ns);
  FOR_EACH_OPERATION (operation, graph)
    answer->compiling_ns += compiling_ns_of(operation);
}

static struct step_line *step_line(struct answer *answer, const struct own_line *line) {
  return index_entry(&answer->step_lines, &line, sizeof(void *), sizeof(struct step_line));
}

static int compare_step_lines(const void *left, const void *right) {
  const struct step_line *a = *(void *const *)left;
  const struct step_line *b = *(void *const *)right;
  int order = COMPARE(b->host_ns + b->device_ns, a->host_ns + a->device_ns);
  return order ? order : own_line_compare(a->line, b->line);
}

static void find_step_lines(struct answer *answer, const struct wait_graph *graph) {
  double steps = steady_steps(answer->steps);
  FOR_EACH (share, graph->shares)
    if (!share->kind->key.is_unrecorded)
      step_line(answer, share->place.line)->host_ns +=
          time_of_a_step(answer->steps, share->fraction * share->kind->steady_ns);
  FOR_EACH_OPERATION (operation, graph) {
    struct step_line *line = step_line(answer, operation->place.line);
    double count = operation->steady_count / steps;
    bool waits = operation->key.action == ACTION_WAIT || has_trait(operation, TRAIT_BLOCKING);
    line->host_ns += time_of_a_step(answer->steps, operation->steady_call_ns);
    line->device_ns += operation->steady_device_ns / steps;
    line->launches += operation->key.action <= ACTION_COMMUNICATION ? count : 0;
    line->waits += waits ? count : 0;
  }
  SORT(answer->step_lines.entries, compare_step_lines);
}

static uint64_t device_ns_of(const struct answer *answer, const struct analysis *analysis) {
  if (!answer->steps)
    return any_work(&analysis->timing.processes[answer->graph->process->number]->device)->ns;
  const uint64_t *parts = answer->steps->mean_parts;
  return parts[WORK_COMPUTE] + parts[WORK_COMMUNICATION] + parts[WORK_TRANSFER];
}

/* Those that take a tenth of the time, or else the first. */
static void name_main_work(struct text *text, const struct answer *answer, enum path_part part) {
  uint64_t whole = whole_ns(judged_ns(answer, answer->phase_ns));
  size_t named = 0;
  FOR_EACH (entry, answer->work.entries) {
    const struct critical_work *work = *entry;
    uint64_t ns = MIN(whole_ns(work->ns), whole);
    if (work->part != part || named == MOST_KERNELS_NAMED || (named && ns < whole / 10))
      continue;
    OWNED char *name = short_kernel_name(work->name);
    text_add(text,
             named++                  ? ", %s %s%%"
             : part == PATH_TRANSFERS ? " Copies %s take %s%% of the time"
                                      : " The kernel %s takes %s%% of the time",
             name, as_percent(ns, whole).text);
  }
  if (named)
    text_add(text, ".");
}

/* The verdict is about the steps, and must not hide that they are a small part of the run. */
static void add_subject(struct text *text, const struct answer *answer, const char *program) {
  const double *ns = answer->phase_ns;
  if (!answer->steps || ns[PHASE_STEADY] >= total_of_phases(ns) / 3)
    text_add(text, "%s is", program);
  else
    text_add(text, "%s spent most of its time %s its steps. Those are", program,
             ns[PHASE_START_UP] >= ns[PHASE_ENDING] ? "before" : "after");
}

static char *describe_verdict(const struct answer *answer, const struct analysis *analysis,
                              const char *program) {
  static const char *const causes[BOUND_UNKNOWN] = {
      "the device", "transfers", "communication", "the cost of launching and waiting", "the host"};
  uint64_t whole =
      whole_ns(answer->steps ? answer_step_ns(answer) : total_of_phases(answer->phase_ns));
  struct text text = {0};
  add_subject(&text, answer, program);
  text_add(&text, " bound by %s. %s %s, and the device %s for %s of it.", causes[answer->bound],
           answer->steps           ? "A step takes"
           : answer->processes > 1 ? "It took"
                                   : "The run took",
           as_time(whole).text, answer->steps ? "works" : "worked",
           as_time(MIN(device_ns_of(answer, analysis), whole)).text);
  if (answer->bound <= BOUND_COMMUNICATION)
    name_main_work(&text, answer, (enum path_part)answer->bound);
  return text_take(&text);
}

static const char *why_unknown(const struct analysis *analysis) {
  unsigned effects = analysis_missing(analysis, NULL).effects;
  if (effects & MISSING_OVERLAP)
    return "reading counters changed its pace";
  if (profile_reduced_processes(analysis->profile))
    return "the file has only totals";
  if (!analysis->whole.commands[OUTCOME_TIMED])
    return "no command was timed";
  if (effects & MISSING_COMMANDS)
    return "some of its commands were not recorded";
  return effects & MISSING_CALLS ? "its waits were not recorded" : "too little of it was recorded";
}

/* An interpreter goes by its script or module. */
static const char *name_of_program(const struct process *process) {
  const struct strings *words = &process->latest->arguments;
  const char *name = words->count ? base_name(words->items[0]) : "The program";
  for (size_t at = 1; starts_with(name, "python") && at < words->count; at++) {
    if (strcmp(words->items[at], "-c") == 0)
      break;
    if (ends_with(words->items[at], ".py") || strcmp(words->items[at - 1], "-m") == 0)
      return base_name(words->items[at]);
  }
  return name;
}

static char *describe_subject(const struct answer *answer) {
  const struct process *process = answer->graph->process;
  const char *block = profile_block_title(process->latest->profile);
  const char *name = block ? block : name_of_program(process);
  bool has_rank = process->latest->rank != GTAP_UNKNOWN;
  if (answer->processes < 2)
    return format_text("%s", name);
  return format_text("%s (%s %s, one of %s that use a device)", name, has_rank ? "rank" : "process",
                     as_plain(has_rank ? process->latest->rank : process->key.pid).text,
                     as_count(answer->processes).text);
}

void answer_find(struct answer *answer, const struct analysis *analysis) {
  *answer = (struct answer){.findings = findings_detect(analysis),
                            .bound = BOUND_UNKNOWN,
                            .processes = analysis->timing.split.processes};
  const struct wait_graph *graph = answer->graph = answer->findings.graph;
  if (graph) {
    answer->steps = graph->steps;
    follow_path(answer, graph);
    answer->bound = bound_of(answer);
    answer->predictions = predict(graph, analysis->query);
  }
  if (graph && graph->steps)
    find_step_lines(answer, graph);
  OWNED char *subject = graph && answer->bound != BOUND_UNKNOWN ? describe_subject(answer) : NULL;
  answer->verdict =
      subject ? describe_verdict(answer, analysis, subject)
              : format_text("What bounds the run is not known: %s.", why_unknown(analysis));
}

void answer_free(struct answer *answer) {
  findings_free(&answer->findings);
  free(answer->verdict);
  critical_path_free(&answer->path);
  index_free(&answer->work);
  index_free(&answer->step_lines);
}
