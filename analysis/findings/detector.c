#include "analysis/findings/detector.h"

enum { MUCH_RARER = 4, MOST_OTHER_LINES = 3 };

void add_culprit(struct culprits *culprits, const struct operation *operation) {
  APPEND(culprits->all, operation);
  culprits->count += operation->count;
  culprits->bytes += operation->bytes;
  culprits->call_ns += operation->call_ns;
  culprits->device_ns += operation->device_ns;
  culprits->steady_count += operation->steady_count;
}

struct culprits find_culprits(const struct subject *subject, operation_test *test) {
  struct culprits culprits = {0};
  FOR_EACH_OPERATION (operation, subject->graph)
    if (!has_trait(operation, TRAIT_UNRECORDED) && !is_removed(subject->earlier, operation) &&
        test(subject, operation))
      add_culprit(&culprits, operation);
  return culprits;
}

void keep_frequent(struct culprits *culprits) {
  struct culprits kept = {0};
  uint64_t most = 0;
  FOR_EACH (operation, culprits->all)
    most = MAX(most, (*operation)->count);
  FOR_EACH (operation, culprits->all)
    if ((*operation)->count * MUCH_RARER >= most)
      add_culprit(&kept, *operation);
  culprits_free(culprits);
  *culprits = kept;
}

void culprits_free(struct culprits *culprits) {
  free(culprits->all.items);
}

struct culprit_line {
  const struct own_line *line;
  double weight;
  const struct operation *main;
};

/* Of operations that the path does not pass, the commonest counts most. */
static double weight_of(const struct subject *subject, const struct operation *operation) {
  return MAX(total_of_phases(subject->path->operations[operation->number].ns), 0) +
         (double)operation->count * CLOSE_SUCCESSION_NS;
}

static int compare_lines(const void *left, const void *right) {
  const struct culprit_line *a = *(void *const *)left;
  const struct culprit_line *b = *(void *const *)right;
  if (!a->line != !b->line)
    return COMPARE(!a->line, !b->line);
  return a->weight != b->weight ? COMPARE(b->weight, a->weight)
                                : own_line_compare(a->line, b->line);
}

static void show_other_lines(struct finding *finding, const struct index *lines) {
  struct text others = {0};
  size_t count = 0;
  for (size_t at = 1; at < lines->entries.count; at++) {
    const struct own_line *line = ((const struct culprit_line *)lines->entries.items[at])->line;
    if (!line || count++ >= MOST_OTHER_LINES)
      continue;
    OWNED char *place = describe_line(line);
    text_separate(&others, ", ");
    text_add(&others, "%s", place);
  }
  if (count > MOST_OTHER_LINES)
    text_add(&others, " and %s more", as_count(count - MOST_OTHER_LINES).text);
  if (count)
    SHOW(finding, "also at %s", others.bytes);
  free(others.bytes);
}

const struct operation *point_at(const struct subject *subject, struct finding *finding,
                                 const struct culprits *culprits) {
  struct index lines = {0};
  FOR_EACH (each, culprits->all) {
    const struct operation *operation = *each;
    struct culprit_line *line =
        index_entry(&lines, &operation->place.line, sizeof(void *), sizeof *line);
    line->weight += weight_of(subject, operation);
    if (!line->main || weight_of(subject, operation) > weight_of(subject, line->main))
      line->main = operation;
  }
  SORT(lines.entries, compare_lines);
  const struct operation *main = (*(struct culprit_line **)must(lines.entries.items))->main;
  finding->site = main->place.line;
  finding->example = subject->path->operations[main->number].example;
  show_other_lines(finding, &lines);
  index_free(&lines);
  return main;
}

void show_rest_of_lines(const struct subject *subject, struct finding *finding, double named_ns) {
  double ns = 0;
  FOR_EACH (share, subject->graph->shares)
    ns += share->fraction * (double)share->kind->ns *
          (*edit_of_share(subject->earlier, share) - *edit_of_share(subject->edit, share));
  if (ns > named_ns / 10)
    SHOW(finding, "the work round those calls took %s, and is taken to go with them",
         as_time(whole_ns(ns)).text);
}

void blame_helpers(const struct subject *subject, struct finding *finding,
                   const struct own_line *line, double blocked_ns) {
  const struct helper_time *time =
      index_find(&subject->graph->helpers, (const void *)&line, sizeof(void *));
  struct main_doing main = time ? main_doing_of(&time->doings) : (struct main_doing){0};
  if ((double)main.ns < blocked_ns / 5)
    return;
  OWNED char *site = main.line ? describe_own_site(main.line) : NULL;
  OWNED char *first = finding->message;
  SAY(finding, "%s Meanwhile its other threads and processes spent %s in %s.", first,
      as_time(main.ns).text, site ? site : "no known line of yours");
  if ((double)main.ns < blocked_ns / 2)
    return;
  finding->site = main.line ? main.line : finding->site;
  finding->remedy = "If it waits for that work, make that faster, share it among more workers, or "
                    "start it earlier.";
}

PRINTF_LIKE(1) static struct phrase phrase(const char *format, ...) {
  struct phrase made;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(made.text, sizeof made.text, format, arguments);
  va_end(arguments);
  return made;
}

struct phrase at_line(const struct own_line *line) {
  OWNED char *place = line ? describe_line(line) : NULL;
  return place ? phrase(" %s %s", line->key.file ? "at" : "in", place) : (struct phrase){""};
}

struct phrase how_often(const struct subject *subject, const struct culprits *culprits) {
  double in_a_step = subject->steps ? culprits->steady_count / steady_steps(subject->steps) : 0;
  if (in_a_step < 0.8)
    return culprits->count == 1 ? phrase("once")
                                : phrase("%s times", as_count(culprits->count).text);
  return in_a_step < 1.5 ? phrase("in every step")
                         : phrase("%s times a step", as_count(whole_ns(in_a_step)).text);
}

struct phrase how_long(const struct subject *subject, const double ns[PHASE_COUNT]) {
  if (!subject->steps || 2 * ns[PHASE_STEADY] < total_of_phases(ns))
    return phrase("%s", as_time(whole_ns(total_of_phases(ns))).text);
  return phrase("%s a step",
                as_time(whole_ns(time_of_a_step(subject->steps, ns[PHASE_STEADY]))).text);
}
