#include "report/diff_page.h"

#include "report/markdown.h"

#include <math.h>
#include <string.h>

void diff_page_paragraph(const struct diff_page *page, const char *text) {
  fputc('\n', page->terminal->out);
  if (page->as_markdown)
    markdown_write(page->terminal->out, text, "\n");
  else
    terminal_paragraph(page->terminal, 0, text);
}

void diff_page_table(const struct diff_page *page, struct table *table, const char *title) {
  if (page->as_markdown)
    table_finish_as_markdown(table, page->terminal->out, title);
  else
    table_finish(table, page->terminal);
}

static uint64_t whole_number(double value) {
  return (uint64_t)fmax(fmin(value + 0.5, 1e18), 0);
}

static const struct figure none = {"none"};

struct figure spell_time(double value) {
  return isnan(value) ? none : as_time(whole_number(value));
}

struct figure spell_count(double value) {
  return isnan(value) ? none : as_real(value);
}

struct figure spell_bytes(double value) {
  return isnan(value) ? none : as_bytes(whole_number(value));
}

struct figure spell_rate(double value) {
  return isnan(value) ? none : as_rate(value);
}

char *describe_both(const struct diff_page *page, double before, double after,
                    real_speller *spell) {
  return format_text("%s %s %s", spell(before).text, page->terminal->unicode ? "→" : "->",
                     spell(after).text);
}

void table_add_both(const struct diff_page *page, struct table *table, double before, double after,
                    real_speller *spell, bool once) {
  OWNED char *both = describe_both(page, before, after, spell);
  struct figure first = spell(before);
  table_add(table, once && strcmp(first.text, spell(after).text) == 0 ? first.text : both);
}

void table_add_change(struct table *table, const struct change *change) {
  OWNED char *share =
      format_text("%s%+.1f%%", change->beyond_noise ? "" : "~", 100 * change->share);
  table_add(table, isfinite(change->share) ? share : NULL);
}
