#include "report/diff_lead.h"

#include "analysis/describe.h"
#include "report/markdown.h"
#include "support/short_names.h"

#include <math.h>

enum { LINES_SHOWN = 6, LONGEST_SOURCE = 60 };

const char *const gate_result_names[] = {"passed", "failed", "not judged"};

const char *overall_verdict(const struct change *change) {
  return isnan(change->share) ? "unknown" : direction_word(change_direction(change));
}

static void add_outcome(struct text *text, const struct diff_page *page, const char *subject,
                        const struct change *change, const char *condition) {
  if (isnan(change->share)) {
    text_add(text, "%s cannot be compared", subject);
    return;
  }
  double factor = fmax(change->after / change->before, change->before / change->after);
  bool grew = change->share > 0;
  text_add(text, "%s ", subject);
  if (!change->beyond_noise && factor >= 1.2)
    text_add(text, "may take %s, but the noise is too large to tell",
             grew ? "longer" : "less time");
  else if (!change->beyond_noise)
    text_add(text, "is the same within the noise");
  else if (factor >= 2)
    text_add(text, "%s %.*f times as %s", grew ? "takes" : "is", factor < 10, factor,
             grew ? "long" : "fast");
  else
    text_add(text, "takes %.0f%% %s", 100 * fabs(change->share), grew ? "longer" : "less time");
  OWNED char *both = describe_both(page, change->before, change->after, spell_time);
  text_add(text, " (%s%s)", both, condition);
}

/* The whole program says more only where most of its change is in the start-up. */
static bool is_program_the_news(const struct overall *overall) {
  const struct change *program = &overall->figures[OVERALL_PROGRAM].change;
  const struct change *active = &overall->figures[OVERALL_ACTIVE].change;
  int direction = change_direction(program);
  return direction &&
         (direction != change_direction(active) ||
          fabs(program->after - program->before) > 2 * fabs(active->after - active->before));
}

char *describe_outcome(const struct diff_page *page, const struct overall *overall) {
  struct text text = {0};
  if (has_steps(&overall->work)) {
    add_outcome(&text, page, "the step", &overall->figures[OVERALL_STEP].change,
                overall->work.basis == BASIS_STEP ? "" : " for equal work");
    text_add(&text, ", and ");
  }
  if (is_program_the_news(overall))
    add_outcome(&text, page, "the run", &overall->figures[OVERALL_PROGRAM].change,
                " with its start-up");
  else
    add_outcome(&text, page, "the run", &overall->figures[OVERALL_ACTIVE].change, "");
  text_add(&text, "%s", has_steps(&overall->work) ? "." : "; no steps were found.");
  return text_take(&text);
}

/* "The gate failed: step+10%, waits+0." */
static char *describe_gate(const struct gate_verdict *gate) {
  static const char *const words[] = {"passed", "failed", "could not be judged"};
  struct text text = {0};
  const char *separator = ": ";
  text_add(&text, "The gate %s", words[gate->result]);
  FOR_EACH (judged, gate->rules) {
    if (judged->result != GATE_PASSED && judged->result == gate->result) {
      text_add(&text, "%s%s", separator, judged->rule->text);
      separator = ", ";
    }
  }
  text_add(&text, ".");
  return text_take(&text);
}

static char *describe_verdict(const struct comparison *comparison) {
  const struct overall *overall = &comparison->overall;
  if (comparison->rules.count && (comparison->gate.result || !comparison->rows.regressions))
    return describe_gate(&comparison->gate);
  OWNED char *kernels = describe_count(comparison->rows.regressions, "kernel", "kernels");
  if (comparison->rows.regressions)
    return format_text("%s grew past the limit.", kernels);
  const struct change *run =
      &overall->figures[is_program_the_news(overall) ? OVERALL_PROGRAM : OVERALL_ACTIVE].change;
  const struct change *step =
      has_steps(&overall->work) ? &overall->figures[OVERALL_STEP].change : run;
  int of_run = overall->work.lengths_differ ? 0 : change_direction(run);
  int sum = change_direction(step) + of_run;
  return format_text("%s.", sum > 0              ? "Slower"
                            : sum < 0            ? "Faster"
                            : of_run             ? "Mixed"
                            : isnan(step->share) ? "Not comparable"
                                                 : "No change");
}

static void write_headline(const struct diff_page *page, const struct comparison *comparison) {
  FILE *out = page->terminal->out;
  OWNED char *outcome = describe_outcome(page, &comparison->overall);
  OWNED char *headline = format_text("gputap: %s", outcome);
  if (!page->as_markdown) {
    terminal_paragraph(page->terminal, 0, headline);
    return;
  }
  OWNED char *verdict = describe_verdict(comparison);
  fputs("**gputap: ", out);
  markdown_write(out, verdict, "** T");
  markdown_write(out, outcome + 1, "\n");
}

static void write_basis(const struct diff_page *page, const struct overall *overall) {
  const struct equal_work *work = &overall->work;
  struct text text = {0};
  OWNED char *unit = describe_overall(overall, OVERALL_STEP);
  if (!has_steps(work) || isnan(overall->figures[OVERALL_STEP].change.share))
    return;
  if (work->basis != BASIS_STEP && both_have_steps(work->steps))
    text_add(&text,
             "The sides' steps are not the same piece of work (%s before, %s after), so \"step\" "
             "means %s.",
             as_real(work->steps[BEFORE]).text, as_real(work->steps[AFTER]).text, unit);
  else if (work->basis != BASIS_STEP)
    text_add(&text, "Only the %s side has steps, so \"step\" means %s.",
             side_with_steps(work) == BEFORE ? "first" : "second", unit);
  if (work->lengths_differ) {
    text_separate(&text, " ");
    text_add(&text, "The runs differ in length: %s steps before, and %s after.",
             as_real(work->units[BEFORE]).text, as_real(work->units[AFTER]).text);
  }
  if (text.length)
    diff_page_paragraph(page, text.bytes);
  free(text.bytes);
}

/* One more byte or launch would not show in a percentage. */
static void add_growth(struct table *table, const struct change *change, real_speller *spell) {
  double growth = change->after - change->before;
  OWNED char *text = format_text("%s%s%s", change->beyond_noise || growth == 0 ? "" : "~",
                                 growth < 0 ? "-" : "+", spell(fabs(growth)).text);
  table_add(table, text);
}

static void add_rule(const struct diff_page *page, struct table *table,
                     const struct overall *overall, const struct judged_rule *judged) {
  const struct change *change = &overall->figures[judged->kind].change;
  real_speller *spell = judged->kind < OVERALL_LAUNCHES ? spell_time
                        : judged->kind == OVERALL_BYTES ? spell_bytes
                                                        : spell_count;
  OWNED char *compared = describe_overall(overall, judged->kind);
  table_add(table, judged->rule->text);
  table_add(table, judged->result == GATE_FAILED ? "FAILED" : gate_result_names[judged->result]);
  if (judged->result == GATE_NOT_JUDGED) {
    for (size_t at = 2; at < table->column_count; at++)
      table_add(table, NULL);
    return;
  }
  table_add_both(page, table, change->before, change->after, spell, false);
  if (judged->rule->is_share && isfinite(change->share))
    table_add_change(table, change);
  else
    add_growth(table, change, spell);
  table_add(table, compared);
}

static void add_remark(struct strings *remarks, const struct overall *overall,
                       const struct judged_rule *judged) {
  const char *rule = judged->rule->text;
  OWNED char *unit = describe_overall(overall, judged->kind);
  if (judged->is_spared)
    APPEND(*remarks, format_text("%s is over its limit, but passed because that may be noise. More "
                                 "runs would tell.",
                                 rule));
  if (judged->kind == OVERALL_STEP && !has_steps(&overall->work) && !judged->why_not_judged)
    APPEND(*remarks, format_text("Without steps, %s is judged by %s.", rule, unit));
}

static void write_gate(const struct diff_page *page, const struct comparison *comparison) {
  static const struct column columns[] = {{"Rule", COLUMN_NAME, 0},
                                          {"Result", COLUMN_WHOLE, 0},
                                          {"Before and after", COLUMN_NUMBER, 0},
                                          {"Change", COLUMN_NUMBER, 0},
                                          {"Compared", COLUMN_TEXT, 1}};
  struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
  struct strings remarks = unjudged_rules(&comparison->gate);
  OWNED char *verdict = describe_gate(&comparison->gate);
  if (!page->as_markdown)
    diff_page_paragraph(page, verdict);
  FOR_EACH (judged, comparison->gate.rules) {
    add_rule(page, &table, &comparison->overall, judged);
    add_remark(&remarks, &comparison->overall, judged);
  }
  diff_page_table(page, &table, NULL);
  FOR_EACH (remark, remarks)
    diff_page_paragraph(page, *remark);
  strings_free(&remarks);
}

static char *describe_place(const struct line_change *row) {
  const struct side_line *before = row->lines[BEFORE];
  const struct side_line *after = row->lines[AFTER];
  if (!before || !after)
    return format_text("%s (%s)", changed_line(row)->key.place, after ? "new" : "gone");
  if (before->number != after->number)
    return format_text("%s (was %u)", after->key.place, before->number);
  return must(strdup(after->key.place));
}

static char *describe_code(const struct diff_page *page, const struct side_line *line) {
  if (line->text) {
    OWNED char *safe = printable(line->text);
    return terminal_shorten(page->terminal, safe, LONGEST_SOURCE);
  }
  OWNED char *function =
      line->function && line->key.file ? short_kernel_name(line->function) : NULL;
  return function ? format_text("in %s", function) : NULL;
}

static struct figure spell_line_time(double ns) {
  return ns > 0 ? spell_time(ns) : (struct figure){"0"};
}

/* A mean over the steps has more digits than it deserves. */
static struct figure spell_line_count(double count) {
  double unit = count >= 10 || count == 0 ? 1 : pow(10, floor(log10(count)) - 1);
  return spell_count(round(count / unit) * unit);
}

static void write_changed_lines(const struct diff_page *page, const struct line_changes *changes) {
  size_t shown = MIN(changes->rows.count, LINES_SHOWN);
  bool is_shown[LINE_FIGURES] = {0};
  bool needs_waiting = false; /* a row would be empty without it */
  for (size_t at = 0; at < shown; at++) {
    const bool *has_changed = changes->rows.items[at].has_changed;
    size_t cells = 0;
    for (enum line_figure figure = 0; figure < LINE_FIGURES; figure++) {
      is_shown[figure] |= has_changed[figure];
      cells += has_changed[figure];
    }
    needs_waiting |= cells == 1 && has_changed[AT_WAITING];
  }
  const struct column columns[] = {
      {"Line", COLUMN_NAME, 0},
      {"Source", COLUMN_TEXT, 2},
      {is_shown[AT_HOST] ? "Host" : NULL, COLUMN_NUMBER, 0},
      {is_shown[AT_DEVICE] ? "Device" : NULL, COLUMN_NUMBER, 0},
      {is_shown[AT_WAITING] ? "Waiting" : NULL, COLUMN_NUMBER, needs_waiting ? 0 : 3},
      {is_shown[AT_LAUNCHES] ? "Launches" : NULL, COLUMN_NUMBER, 0},
      {is_shown[AT_WAITS] ? "Waits" : NULL, COLUMN_NUMBER, 0}};
  struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
  for (size_t at = 0; at < shown; at++) {
    const struct line_change *row = &changes->rows.items[at];
    OWNED char *place = describe_place(row);
    OWNED char *code = describe_code(page, changed_line(row));
    table_add(&table, place);
    table_add(&table, code);
    for (enum line_figure figure = 0; figure < LINE_FIGURES; figure++) {
      if (row->has_changed[figure])
        table_add_both(page, &table, row->figures[BEFORE][figure], row->figures[AFTER][figure],
                       figure < AT_LAUNCHES ? spell_line_time : spell_line_count, false);
      else
        table_add(&table, NULL);
    }
  }
  diff_page_paragraph(page, changes->is_for_each_step
                                ? "The lines that changed most, for each step:"
                                : "The lines that changed most, for the whole run:");
  diff_page_table(page, &table, NULL);
  if (changes->lacks_old_text)
    diff_page_paragraph(page,
                        "The source has changed since the first side ran. A line that is gone has "
                        "its old number, and the others are paired by what they do.");
}

void write_diff_lead(const struct diff_page *page, const struct comparison *comparison) {
  write_headline(page, comparison);
  write_basis(page, &comparison->overall);
  if (comparison->rules.count)
    write_gate(page, comparison);
  if (comparison->line_changes.rows.count)
    write_changed_lines(page, &comparison->line_changes);
}
