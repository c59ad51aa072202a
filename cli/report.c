#include "cli/export.h"
#include "cli/reading.h"
#include "report/html/html.h"
#include "report/summary.h"

enum format { FORMAT_TEXT, FORMAT_JSON, FORMAT_CSV, FORMAT_HTML };

struct request {
  size_t format;
  enum grouping grouping;
  uint64_t most_rows;
  const char *step_range;
};

static void write_report(FILE *out, struct profile *profile, const void *context) {
  const struct request *request = context;
  struct terminal terminal = terminal_for(request->format == FORMAT_TEXT ? out : stderr);
  struct summary summary;
  profile->step_range = request->step_range;
  summary_compute(&summary, profile, request->grouping);
  if (profile->error) {
    /* read_and_write says why. */
  } else if (request->format == FORMAT_TEXT) {
    write_text(&terminal, &summary, request->most_rows);
  } else if (request->format == FORMAT_JSON) {
    write_json(out, &summary);
  } else if (request->format == FORMAT_HTML) {
    write_html(out, &summary);
  } else {
    write_csv(out, &summary);
    write_diagnoses(&terminal, &summary.diagnoses);
  }
  summary_free(&summary);
}

static int report(struct invocation *invocation) {
  static const char *const formats[] = {[FORMAT_TEXT] = "text",
                                        [FORMAT_JSON] = "json",
                                        [FORMAT_CSV] = "csv",
                                        [FORMAT_HTML] = "html",
                                        NULL};
  if (flag_value(invocation, "calls"))
    return list_calls(invocation);
  struct request request = {.most_rows = UINT64_MAX,
                            .step_range = flag_value(invocation, "step-range")};
  const char *top = flag_value(invocation, "top");
  char problem[OPTION_PROBLEM_SIZE];
  if (top && !option_parse_count(top, &request.most_rows, problem))
    return usage_error(invocation, "--top: %s", problem);
  if (!flag_choice(invocation, "format", formats, &request.format) ||
      !grouping_from_flag(invocation, &request.grouping))
    return STATUS_USAGE;
  return read_and_write(invocation, write_report, &request);
}

static const struct flag flags[] = {
    {"format", 0, "text|json|csv|html", "by default, text"},
    {"output", 'o', "FILE", "write to FILE, not standard output"},
    BY_FLAG,
    {"top", 0, "N", "in text, show N rows of each table"},
    {"step-range", 0, "NAME", "the NVTX or ROCTX range that is one step"},
    CALLS_FLAG,
    FILTER_FLAGS,
    RUN_FLAG,
    HOST_OFFSET_FLAG,
    DEBUGINFOD_FLAG,
    {0},
};

const struct subcommand report_command = {
    .name = "report",
    .summary = "summarise results as text, JSON, CSV or HTML",
    .usage = "INPUT... [OPTION...]",
    .description =
        "Summarises kernels, transfers, calls and devices, and explains what is missing.\n"
        "An INPUT is a directory of results, a result file or a merged file.",
    .examples = "  gputap report results --by shape\n"
                "  gputap report node1 node2 --format json -o profile.json\n",
    .flags = flags,
    .usage_status = STATUS_USAGE,
    .run = report,
};
