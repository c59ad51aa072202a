/* The page, with the profile in it as JSON. page/types.d.ts describes that data. */
#include "report/html/html.h"

#include "report/html/flame_data.h"
#include "report/html/kernel_code.h"
#include "report/html/page.h"
#include "report/html/rows.h"
#include "report/html/timeline_data.h"
#include "support/units.h"

#include <string.h>

/* report/json.h writes nothing that could end the element. */
static void open_data(FILE *out, const char *id) {
  fprintf(out, "<script type=\"application/json\" id=\"%s\">", id);
}

static void close_data(FILE *out) {
  fputs("</script>\n", out);
}

static void embed(FILE *out, const char *id, void (*write)(FILE *, const struct summary *),
                  const struct summary *summary) {
  open_data(out, id);
  write(out, summary);
  close_data(out);
}

static void write_page(FILE *out, const struct summary *summary, const struct timeline *timeline,
                       const struct stack_times *times) {
  const char *page = (const char *)html_page;
  const char *mark = strstr(page, HTML_DATA_MARK);
  fwrite(page, 1, (size_t)(mark - page), out);
  embed(out, "summary-data", write_shown_summary, summary);
  embed(out, "row-data", write_row_data, summary);
  embed(out, "code-data", write_kernel_code, summary);
  open_data(out, "timeline-data");
  write_timeline_data(out, timeline);
  close_data(out);
  open_data(out, "flame-data");
  write_flame_data(out, times);
  close_data(out);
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
