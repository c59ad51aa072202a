/* The page, with the profile in it as JSON. page/types.d.ts describes that data. */
#include "report/html/html.h"

#include "report/html/kernel_code.h"
#include "report/html/page.h"
#include "report/html/rows.h"
#include "report/html/timeline_data.h"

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

static void embed(FILE *out, const char *id, void (*write)(FILE *, const struct summary *),
                  const struct summary *summary) {
  struct script_element element = {.out = out};
  FILE *escaped = must(fopencookie(&element, "w", (cookie_io_functions_t){.write = write_escaped}));
  fprintf(out, "<script type=\"application/json\" id=\"%s\">", id);
  write(escaped, summary);
  fclose(escaped);
  fputs("</script>\n", out);
}

void write_html(FILE *out, const struct summary *summary) {
  const char *page = (const char *)html_page;
  const char *mark = strstr(page, HTML_DATA_MARK);
  fwrite(page, 1, (size_t)(mark - page), out);
  embed(out, "summary-data", write_shown_summary, summary);
  embed(out, "row-data", write_row_data, summary);
  embed(out, "code-data", write_kernel_code, summary);
  embed(out, "timeline-data", write_timeline_data, summary);
  fputs(mark + strlen(HTML_DATA_MARK), out);
}
