#include "rcprof/pages.h"

#include "rcprof/files/pages.h"
#include "rcprof/other_data.h"
#include "rcprof/request.h"
#include "report/output/inputs.h"
#include "report/output/output.h"

#include <errno.h>
#include <inttypes.h>

static bool save_page(const char *path, const struct rcprof_page *page) {
  if (!output_save(path, page->html.bytes, page->html.length))
    return false;
  OWNED char *shown = printable(path);
  printf("Page written: %s\n", shown);
  return true;
}

bool write_summary_pages(const char *trace_path) {
  FILE *in = fopen(trace_path, "re");
  if (!in) {
    say("cannot read %s: %s", trace_path, strerror(errno));
    return false;
  }
  inputs_remember(trace_path);
  struct read_trace trace;
  struct rcprof_pages pages = {0};
  trace_read(&trace, in);
  fclose(in);
  if (trace.unread) {
    say("cannot read %s: %s", trace_path, trace.unread);
    read_trace_free(&trace);
    return false;
  }
  add_summary_pages(&pages, &trace);
  if (trace.bad_line)
    say("line %zu of %s cannot be read, so the pages stop there", trace.bad_line, trace_path);
  if (trace.untimed)
    say("%" PRIu64 " %s no valid times, and %s on no page", trace.untimed,
        plural(trace.untimed, "record has", "records have"), plural(trace.untimed, "is", "are"));
  if (trace.rectangles)
    say("the transfer pages leave out %" PRIu64 " %s, whose size is not in the trace",
        trace.rectangles, plural(trace.rectangles, "copy of a rectangle", "copies of rectangles"));
  if (pages.count)
    say("the ContextSummary and BestPractices pages are not written; `gputap report` has findings");
  else
    say("%s holds no trace", trace_path);
  OWNED char *base = without_extension(trace_path);
  bool written = pages.count && !trace.bad_line;
  FOR_EACH (page, pages) {
    OWNED char *path = format_text("%s.%s.html", base, page->name);
    written &= !holds_other_data(path, "<table") && save_page(path, page);
  }
  pages_free(&pages);
  read_trace_free(&trace);
  return written;
}

bool write_occupancy_page(const struct invocation *invocation) {
  const char *input = flag_value(invocation, "occupancydisplay");
  const char *output = flag_value(invocation, "outputfile");
  uint64_t row = UINT64_MAX;
  if (!output)
    usage_error(invocation, "--occupancydisplay needs -o, to name the page");
  if (!output || !flag_count(invocation, "occupancyindex", &row))
    return false;
  struct rcprof_pages pages = {0};
  const char *unread = NULL;
  OWNED char *text = inputs_read_text(input, &unread);
  OWNED char *problem = text ? add_occupancy_page(&pages, text, row) : format_text("%s", unread);
  if (problem)
    say("cannot show %s: %s", input, problem);
  bool written = !problem;
  FOR_EACH (page, pages)
    written = written && save_page(output, page);
  pages_free(&pages);
  return written;
}
