/* The page, with the profile in it as JSON. page/types.d.ts describes that data. */
#include "report/html/html.h"

#include "report/html/flame_data.h"
#include "report/html/kernel_code.h"
#include "report/html/page.h"
#include "report/html/rows.h"
#include "report/html/timeline_data.h"
#include "support/units.h"

#include <string.h>

struct script_element {
  FILE *out;
  char previous;
};

/* Only "</" and "<!" mean anything to HTML inside a script, and JSON has them only in strings. */
static ssize_t write_escaped(void *cookie, const char *bytes, size_t length) {
  struct script_element *element = cookie;
  for (size_t at = 0; at < length; at++) {
    if (element->previous == '<' && (bytes[at] == '/' || bytes[at] == '!'))
      fprintf(element->out, "\\u%04x", (unsigned)bytes[at]);
    else
      fputc_unlocked(bytes[at], element->out);
    element->previous = bytes[at];
  }
  return (ssize_t)length;
}

/* Close the result with close_data. */
static FILE *open_data(struct script_element *element, const char *id) {
  element->previous = '\0';
  fprintf(element->out, "<script type=\"application/json\" id=\"%s\">", id);
  return must(fopencookie(element, "w", (cookie_io_functions_t){.write = write_escaped}));
}

static void close_data(const struct script_element *element, FILE *data) {
  fclose(data);
  fputs("</script>\n", element->out);
}

static void embed(struct script_element *element, const char *id,
                  void (*write)(FILE *, const struct summary *), const struct summary *summary) {
  FILE *data = open_data(element, id);
  write(data, summary);
  close_data(element, data);
}

static void write_page(FILE *out, const struct summary *summary, const struct timeline *timeline,
                       const struct stack_times *times) {
  struct script_element element = {.out = out};
  const char *page = (const char *)html_page;
  const char *mark = strstr(page, HTML_DATA_MARK);
  fwrite(page, 1, (size_t)(mark - page), out);
  embed(&element, "summary-data", write_shown_summary, summary);
  embed(&element, "row-data", write_row_data, summary);
  embed(&element, "code-data", write_kernel_code, summary);
  FILE *data = open_data(&element, "timeline-data");
  write_timeline_data(data, timeline);
  close_data(&element, data);
  data = open_data(&element, "flame-data");
  write_flame_data(data, times);
  close_data(&element, data);
  fputs(mark + strlen(HTML_DATA_MARK), out);
}

void write_html(FILE *out, struct profile *profile, const struct query *query) {
  struct walk walk = {.profile = profile, .query = query};
  struct timeline timeline;
  struct stack_times times;
  struct summary summary;
  units_use_unicode = true; /* the sentences must spell units as the scripts do */
  page_timeline_begin(&timeline, &walk);
  stack_times_begin(&times, &walk);
  summary_compute_in(&summary, &walk);
  page_timeline_finish(&timeline, summary.answer.graph, query);
  if (!profile->error)
    write_page(out, &summary, &timeline, &times);
  stack_times_free(&times);
  page_timeline_free(&timeline);
  summary_free(&summary);
}
