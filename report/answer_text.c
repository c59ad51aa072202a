#include "report/answer.h"

#include "report/lines.h"
#include "report/source_text.h"
#include "report/table.h"

#include <math.h>

enum { NUMBER_WIDTH = 5, SOURCE_WIDTH = 100 };

static double run_ns_of(const struct answer *answer) {
  return total_of_phases(answer->phase_ns);
}

/* "-75%", or "+20%". */
static struct figure as_change(double saving_ns, double of_ns) {
  struct figure figure;
  double percent = -100 * saving_ns / MAX(of_ns, 1);
  int decimals = fabs(percent) < 9.95 || fabs(percent) > 99.4;
  if (fabs(percent) < 0.05)
    snprintf(figure.text, sizeof figure.text, "no change");
  else
    snprintf(figure.text, sizeof figure.text, "%+.*f%%", decimals, percent);
  return figure;
}

static const char *whose(const struct answer *answer) {
  return answer->processes > 1 ? "that process's" : "the run's";
}

char *describe_gain(const struct answer *answer, const struct finding *finding) {
  if (finding->saving_ns == GTAP_UNKNOWN)
    return NULL;
  if (!answer->graph)
    return format_text("That would save up to %s.", as_time(finding->saving_ns).text);
  struct text text = {0};
  text_add(&text, "That would save %s %s of %s %s (%s).",
           finding->follows_others ? "another" : "about", as_time(finding->saving_ns).text,
           whose(answer), as_time(whole_ns(finding->run_ns)).text,
           as_change((double)finding->saving_ns, finding->run_ns).text);
  struct figure step = as_time(whole_ns(finding->step_ns[1]));
  if (finding->step_saving_ns != GTAP_UNKNOWN && finding->follows_others)
    text_add(&text, " A step would then take %s.", step.text);
  else if (finding->step_saving_ns != GTAP_UNKNOWN)
    text_add(&text, " A step would take %s (%s).", step.text,
             as_change((double)finding->step_saving_ns, finding->step_ns[0]).text);
  return text_take(&text);
}

char *describe_start_up(const struct answer *answer) {
  double ns = answer->phase_ns[PHASE_START_UP];
  double compiling_ns = answer->path.parts[PHASE_START_UP][PATH_COMPILING];
  double later_ns = path_part_ns(&answer->path, PATH_COMPILING) - compiling_ns;
  double ending_ns = answer->phase_ns[PHASE_ENDING];
  if (!answer->graph || MAX(ns + later_ns, ending_ns) < run_ns_of(answer) / 10)
    return NULL;
  struct text text = {0};
  text_add(&text, "Start-up took %s of %s %s", as_time(whole_ns(ns)).text, whose(answer),
           as_time(whole_ns(run_ns_of(answer))).text);
  if (compiling_ns >= ns / 20)
    text_add(&text, "; %s of that compiled kernels", as_time(whole_ns(compiling_ns)).text);
  text_add(&text, ".");
  if (later_ns >= run_ns_of(answer) / 20)
    text_add(&text, " Compiling took another %s later on.", as_time(whole_ns(later_ns)).text);
  if (ending_ns >= run_ns_of(answer) / 10)
    text_add(&text, " After its last %s it ran for %s.", answer->steps ? "step" : "command",
             as_time(whole_ns(ending_ns)).text);
  return text_take(&text);
}

char *describe_health(const struct answer *answer) {
  if (!answer_has_no_advice(answer))
    return NULL;
  double on_device_ns = 0;
  for (enum path_part part = PATH_KERNELS; part <= PATH_COMMUNICATION; part++)
    on_device_ns += answer->path.parts[PHASE_STEADY][part];
  double judged_ns = answer->phase_ns[PHASE_STEADY];
  if (judged_ns < SHORTEST_GAP_NS)
    return format_text(
        "The program looks healthy, but gave the device too little work to tell much.");
  if (2 * on_device_ns < MAX(judged_ns, 2 * answer->phase_ns[PHASE_ENDING] - judged_ns))
    return format_text(
        "gputap has no advice. What takes the time is done once, or is spread over many places.");
  return format_text("The program is healthy: once started, it keeps the device busy. `--what-if "
                     "KERNEL=2x` on a report says what a faster kernel would gain.");
}

char *describe_crowding(const struct answer *answer) {
  if (!answer->graph || answer->without_cpu_ns < MAX(run_ns_of(answer) / 5, SHORTEST_GAP_NS))
    return NULL;
  return format_text("The host waited for a free CPU for %s of %s %s. With more cores, or less "
                     "else running, its times would be shorter.",
                     as_time(whole_ns(answer->without_cpu_ns)).text, whose(answer),
                     as_time(whole_ns(run_ns_of(answer))).text);
}

static void add_edit(struct text *text, const struct what_if *what_if, enum what_if_target target) {
  bool is_function = target == TARGET_LINE && !strchr(what_if->name, ':');
  text_add(text, "%s the %s %s", what_if->factor > 0 ? "With" : "Without",
           is_function ? "function" : target_names[target], what_if->name);
  if (what_if->factor > 0)
    text_add(text, " %g times as fast", 1 / what_if->factor);
}

char *describe_prediction(const struct summary *summary, size_t place) {
  const struct answer *answer = &summary->answer;
  const struct query *query = summary->analysis.query;
  bool is_all = place == query->what_if_count;
  const struct prediction *prediction =
      is_all ? &answer->predictions.together : &answer->predictions.each[place];
  if (is_all ? place < 2 || !answer->graph : !prediction->target)
    return NULL;
  double saving_ns = total_of_phases(prediction->saving_ns);
  struct text text = {0};
  if (is_all)
    text_add(&text, "With all of these");
  else
    add_edit(&text, &query->what_ifs[place], prediction->target);
  text_add(&text, ", the run would take %s instead of %s (%s)",
           as_time(whole_ns(run_ns_of(answer) - saving_ns)).text,
           as_time(whole_ns(run_ns_of(answer))).text, as_change(saving_ns, run_ns_of(answer)).text);
  if (answer->steps) {
    double step_saving_ns = time_of_a_step(answer->steps, prediction->saving_ns[PHASE_STEADY]);
    text_add(&text, ", and a step %s instead of %s (%s)",
             as_time(whole_ns(answer_step_ns(answer) - step_saving_ns)).text,
             as_time(whole_ns(answer_step_ns(answer))).text,
             as_change(step_saving_ns, answer_step_ns(answer)).text);
  }
  text_add(&text, ".");
  return text_take(&text);
}

static void write_after(const struct terminal *terminal, const char *lead, const char *text) {
  terminal_write(terminal, STYLE_WARNING, lead);
  terminal_paragraph(terminal, strlen(lead), text);
}

/* After an empty line. It frees the text, which may be NULL. */
static void write_remark(const struct terminal *terminal, char *text) {
  if (text) {
    fputc('\n', terminal->out);
    write_after(terminal, "  ", text);
  }
  free(text);
}

static void write_source(const struct terminal *terminal, const struct summary *summary,
                         const struct own_line *line) {
  OWNED char *source = source_text_of(summary->profile, line);
  if (!source)
    return;
  OWNED char *numbered = format_text("%*s  %u | %s", NUMBER_WIDTH, "", line->frame.line, source);
  OWNED char *shortened = terminal_shorten(terminal, numbered, MIN(terminal->width, SOURCE_WIDTH));
  terminal_write(terminal, STYLE_ACCENT, shortened);
  fputc('\n', terminal->out);
}

static void write_finding(const struct terminal *terminal, const struct summary *summary,
                          const struct finding *finding, bool with_evidence) {
  size_t number = (size_t)(finding - summary->answer.findings.items) + 1;
  OWNED char *lead = finding->is_minor ? format_text("%*s", NUMBER_WIDTH, "* ")
                                       : format_text("%*zu. ", NUMBER_WIDTH - 2, number);
  OWNED char *headline = format_text("%s [%s]", finding->message, finding->code);
  OWNED char *gain = describe_gain(&summary->answer, finding);
  fputc('\n', terminal->out);
  write_after(terminal, lead, headline);
  write_source(terminal, summary, finding->site);
  FOR_EACH (line, finding->evidence)
    if (with_evidence || !finding->site ||
        (summary->answer.processes > 1 &&
         line + 1 == finding->evidence.items + finding->evidence.count))
      write_after(terminal, "     - ", *line);
  write_after(terminal, "     ", finding->remedy);
  if (gain)
    write_after(terminal, "     ", gain);
}

static void write_findings(const struct terminal *terminal, const struct summary *summary,
                           bool minor, size_t most, bool with_evidence) {
  size_t count = 0;
  FOR_EACH (finding, summary->answer.findings)
    if (finding->is_minor == minor && count++ < most)
      write_finding(terminal, summary, finding, with_evidence);
  if (count > most)
    fprintf(terminal->out, "\n%*sand %zu more\n", NUMBER_WIDTH, "", count - most);
}

void write_answer(const struct terminal *terminal, const struct summary *summary, size_t most,
                  bool with_evidence) {
  size_t what_ifs = summary->analysis.query->what_if_count;
  if (summary->answer.graph && query_filters(summary->analysis.query))
    write_remark(
        terminal,
        format_text(
            "This answer is about the whole profile. The filters choose only the rows below."));
  for (size_t at = 0; what_ifs && at <= what_ifs; at++)
    write_remark(terminal, describe_prediction(summary, at));
  write_findings(terminal, summary, false, most, with_evidence);
  if (!summary->diagnoses.count)
    write_remark(terminal, describe_health(&summary->answer));
  write_remark(terminal, describe_start_up(&summary->answer));
  write_remark(terminal, describe_crowding(&summary->answer));
}

void write_minor_findings(const struct terminal *terminal, const struct summary *summary,
                          size_t most) {
  const struct findings *findings = &summary->answer.findings;
  if (findings->count && findings->items[findings->count - 1].is_minor)
    write_remark(terminal, format_text("Minor findings, which would gain little:"));
  write_findings(terminal, summary, true, most, true);
}

void write_critical_path(const struct terminal *terminal, const struct answer *answer) {
  static const char *const words[PATH_NOT_RECORDED] = {
      "kernels", "transfers", "communication", "launching and waiting", "host work", "compiling"};
  if (!answer->graph)
    return;

  double whole = 0;
  for (enum path_part part = 0; part < PATH_NOT_RECORDED; part++)
    whole += answer_part_ns(answer, part);
  struct text parts = {0};
  for (enum path_part part = 0; part < PATH_NOT_RECORDED; part++) {
    double ns = answer_part_ns(answer, part);
    if (ns < whole / 1000)
      continue;
    text_separate(&parts, ", ");
    text_add(&parts, "%s %s (%s%%)", words[part],
             as_time(whole_ns(answer->steps ? time_of_a_step(answer->steps, ns) : ns)).text,
             as_percent(whole_ns(ns), whole_ns(whole)).text);
  }
  OWNED char *list = text_take(&parts);
  OWNED char *own = format_text(". gputap's own %s is left out",
                                as_time(whole_ns(answer->graph->own_cost_ns)).text);
  OWNED char *line =
      format_text("the critical path of %s%s: %s%s", answer->steps ? "the mean step" : "the run",
                  is_sampled(answer->graph) ? ", from a sample of the run" : "", list,
                  answer->graph->own_cost_ns >= run_ns_of(answer) / 100 ? own : "");
  terminal_labelled(terminal, "Path:", line);
}

static void add_time(struct table *table, double ns) {
  table_add(table, ns >= 1 ? as_time(whole_ns(ns)).text : NULL);
}

static void add_rate(struct table *table, double count) {
  OWNED char *fraction = format_text("%.2g", count);
  table_add(table, count <= 0 ? NULL : count < 0.9 ? fraction : as_count(whole_ns(count)).text);
}

bool write_step_lines(const struct terminal *terminal, const struct summary *summary, size_t most) {
  const struct answer *answer = &summary->answer;
  bool has_host_time = summary->analysis.lines.samples.with_stack;
  const struct column columns[] = {{"In each step", COLUMN_NAME, 0},
                                   {"Source", COLUMN_TEXT, 1},
                                   {has_host_time ? "Host" : NULL, COLUMN_NUMBER, 0},
                                   {"Device", COLUMN_NUMBER, 0},
                                   {"Launches", COLUMN_NUMBER, 2},
                                   {"Waits", COLUMN_NUMBER, 3}};
  struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
  size_t shown = 0;
  FOR_EACH (entry, answer->step_lines.entries) {
    const struct step_line *line = *entry;
    bool matters =
        line->host_ns + line->device_ns >= answer_step_ns(answer) / 100 || line->waits >= 0.9;
    if (!line->line || !matters || shown++ >= most)
      continue;
    OWNED char *place = describe_line(line->line);
    OWNED char *source = describe_source(summary->profile, line->line, true);
    table_add(&table, place);
    table_add(&table, source);
    add_time(&table, line->host_ns);
    add_time(&table, line->device_ns);
    add_rate(&table, line->launches);
    add_rate(&table, line->waits);
  }
  table_finish(&table, terminal);
  return shown;
}
