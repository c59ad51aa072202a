#include "rcprof/listing.h"

#include "base/files.h"
#include "counters/amd.h"
#include "rcprof/request.h"
#include "report/output/output.h"

struct question {
  const struct invocation *invocation;
  struct amd_table *table;
  struct strings lists;
  uint64_t passes_per_file;
};

struct counter_list {
  struct text text;
  bool detailed;
};

bool asks_about_devices(const struct invocation *invocation) {
  return flag_value(invocation, "listactive") || flag_value(invocation, "listdetailedactive");
}

bool asks_about_counters(const struct invocation *invocation) {
  return asks_about_devices(invocation) || flag_value(invocation, "list") ||
         flag_value(invocation, "listdetailed") || flag_value(invocation, "numberofpass") ||
         flag_value(invocation, "maxpassperfile");
}

/* Scripts expect a file for each API, though both have the same counters here. */
static bool save_list(const char *output, const char *chip, const char *part,
                      const struct text *list) {
  static const char *const apis[] = {"OpenCL", "HSA"};
  const char *dot = strrchr(base_name(output), '.');
  const char *extension = dot ? dot : output + strlen(output);
  bool saved = true;
  for (size_t at = 0; saved && at < COUNT_OF(apis); at++) {
    OWNED char *path = format_text("%.*s_%s_%s%s%s", (int)(extension - output), output, apis[at],
                                   chip, part, extension);
    if ((saved = output_save_with_backup(path, list->bytes ? list->bytes : "", list->length)))
      say("wrote %s", path);
  }
  return saved;
}

static void add_counter(const struct amd_counter *counter, void *context) {
  struct counter_list *list = context;
  if (!counter->is_raw)
    text_add(&list->text, "%s%s%s\n", counter->name, list->detailed ? ": " : "",
             list->detailed ? counter->description : "");
}

static bool list_counters(const struct question *question, const char *chip) {
  const char *output = flag_value(question->invocation, "outputfile");
  struct counter_list list = {.detailed = flag_value(question->invocation, "listdetailed")};
  amd_visit_counters(question->table, chip, add_counter, &list);
  bool saved = !output || save_list(output, chip, "", &list.text);
  OWNED char *lines = text_take(&list.text);
  if (!output)
    printf("Counters of %s:\n%s\n", chip, lines);
  return saved;
}

static bool save_passes(const struct question *question, const char *chip,
                        const struct amd_plan *plan) {
  bool saved = true;
  for (size_t file = 0; saved && file * question->passes_per_file < plan->passes; file++) {
    struct text names = {0};
    for (const struct amd_choice *choice = plan->choices; choice < plan->choices + plan->count;
         choice++)
      if (choice->verdict == AMD_PLANNED && choice->pass / question->passes_per_file == file)
        text_add(&names, "%s\n", choice->name);
    OWNED char *part = format_text("_pass%zu", file + 1);
    saved = save_list(flag_value(question->invocation, "outputfile"), chip, part, &names);
    free(names.bytes);
  }
  return saved;
}

/* All the derived counters if no list was given. A new string. */
static char *counters_to_plan(const struct question *question, const char *chip) {
  struct counter_list list = {0};
  FOR_EACH (names, question->lists)
    text_add(&list.text, "%s,", *names);
  if (!question->lists.count)
    amd_visit_counters(question->table, chip, add_counter, &list);
  char *names = text_take(&list.text);
  for (char *at = names; (at = strchr(at, '\n'));)
    *at = ',';
  return names;
}

static bool plan_passes(const struct question *question, const char *chip) {
  OWNED char *names = counters_to_plan(question, chip);
  struct amd_plan plan;
  must(amd_plan_make(question->table, chip, names, &plan) ? &plan : NULL);
  for (const struct amd_choice *choice = plan.choices; choice < plan.choices + plan.count; choice++)
    if (choice->verdict != AMD_PLANNED)
      say("%s has no counter '%s'", chip, choice->name);
  printf("%s: %zu %s\n", chip, plan.passes, plural(plan.passes, "pass", "passes"));
  bool saved = !question->passes_per_file || save_passes(question, chip, &plan);
  amd_plan_free(&plan);
  return saved;
}

int answer_about_counters(const struct invocation *invocation) {
  bool has_output = flag_value(invocation, "outputfile");
  struct question question = {.invocation = invocation};
  bool splits = flag_value(invocation, "maxpassperfile");
  bool plans = splits || flag_value(invocation, "numberofpass");
  if (!flag_count(invocation, "maxpassperfile", &question.passes_per_file))
    return STATUS_USAGE;
  if (splits && !(has_output && question.passes_per_file))
    return usage_error(invocation, "--maxpassperfile needs a count above 0, and -o");
  char problem[AMD_PROBLEM_SIZE];
  if (!(question.table = amd_table_open(problem))) {
    say("%s", problem);
    return EXIT_FAILURE;
  }
  if (plans && flag_value(invocation, "counterfile"))
    read_counter_lists(invocation, &question.lists);
  bool answered = true;
  const char *chip = NULL;
  for (size_t at = 0; answered && (chip = amd_chip_name(question.table, at)); at++)
    answered = plans ? plan_passes(&question, chip) : list_counters(&question, chip);
  strings_free(&question.lists);
  amd_table_free(question.table);
  return answered ? EXIT_SUCCESS : EXIT_FAILURE;
}
