#include "cli/export.h"
#include "cli/reading.h"
#include "report/html/html.h"
#include "report/notes.h"
#include "report/summary.h"

enum report_format { FORMAT_TEXT, FORMAT_JSON, FORMAT_CSV, FORMAT_HTML };

struct report_request {
  size_t format;
  enum grouping grouping;
  uint64_t most_rows;
  bool is_brief;
};

static void write_summary(FILE *out, struct opened_profile *opened,
                          const struct report_request *request) {
  size_t format = request->format;
  struct terminal terminal = terminal_for(format == FORMAT_TEXT ? out : stderr);
  struct summary summary;
  summary_compute(&summary, &opened->profile, &opened->query);
  if (opened->profile.error) {
    /* finish_writing says why. */
  } else if (request->is_brief) {
    write_brief(&terminal, &summary);
  } else if (format == FORMAT_TEXT) {
    write_text(&terminal, &summary, request->most_rows);
  } else if (format == FORMAT_JSON) {
    write_json(out, &summary);
  } else {
    write_csv(out, &summary);
    write_limits(&terminal, &summary);
    write_diagnoses(&terminal, &summary.diagnoses);
  }
  summary_free(&summary);
}

static bool read_what_ifs(const struct invocation *invocation, struct query *query) {
  FOR_EACH (given, invocation->flags) {
    if (strcmp(given->flag->name, "what-if") != 0)
      continue;
    if (query->what_if_count == MOST_WHAT_IFS) {
      usage_error(invocation, "--what-if can be given at most %d times", MOST_WHAT_IFS);
      return false;
    }
    const char *problem = what_if_parse(given->value, &query->what_ifs[query->what_if_count]);
    if (problem) {
      usage_error(invocation, "--what-if '%s': %s", given->value, problem);
      return false;
    }
    query->what_if_count++;
  }
  return true;
}

static int write_report(const struct invocation *invocation, const struct report_request *request) {
  struct opened_profile opened;
  struct output output;
  struct query asked = QUERY_ALL;
  if (!read_what_ifs(invocation, &asked)) {
    query_free(&asked);
    return STATUS_USAGE;
  }
  int status = open_for_writing(invocation, &opened, &output);
  memcpy(opened.query.what_ifs, asked.what_ifs, sizeof asked.what_ifs);
  opened.query.what_if_count = asked.what_if_count;
  if (!status) {
    opened.query.grouping = request->grouping;
    if (request->format == FORMAT_HTML)
      write_html(output.stream, &opened.profile, &opened.query);
    else
      write_summary(output.stream, &opened, request);
    status = finish_writing(&opened.profile, &output);
  }
  close_operands(&opened);
  return status;
}

static int report(struct invocation *invocation) {
  static const char *const formats[] = {[FORMAT_TEXT] = "text",
                                        [FORMAT_JSON] = "json",
                                        [FORMAT_CSV] = "csv",
                                        [FORMAT_HTML] = "html",
                                        NULL};
  if (flag_value(invocation, "calls"))
    return list_calls(invocation);
  struct report_request request = {.most_rows = UINT64_MAX,
                                   .is_brief = flag_value(invocation, "brief")};
  const char *top = flag_value(invocation, "top");
  char problem[OPTION_PROBLEM_SIZE];
  if (top && !option_parse_count(top, &request.most_rows, problem))
    return usage_error(invocation, "--top: %s", problem);
  if (!flag_format(invocation, formats, &request.format) ||
      !grouping_from_flag(invocation, &request.grouping))
    return STATUS_USAGE;
  if (request.is_brief && (request.format != FORMAT_TEXT || top))
    return usage_error(invocation,
                       "--brief is the summary as text, and takes no other format, nor --top");
  return write_report(invocation, &request);
}

static const struct flag flags[] = {
    {"format", 0, "text|json|csv|html", "by default, as FILE's extension says, or text"},
    {"output", 'o', "FILE", "write to FILE, not standard output"},
    BY_FLAG,
    {"brief", 0, NULL, "print only the summary, as `gputap run` does"},
    {"top", 0, "N", "in text, show N rows of each table"},
    {"what-if", 0, "NAME=2x", "predict a faster kernel, transfer, line or range; =0 removes it"},
    CALLS_FLAG,
    FILTER_FLAGS,
    SCOPE_FLAGS,
    RUN_FLAG,
    HOST_OFFSET_FLAG,
    OWN_CODE_FLAG,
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
                "  gputap report results --what-if gemm=2x --what-if train.py:12=0\n"
                "  gputap report node1 node2 --format json -o profile.json\n",
    .flags = flags,
    .usage_status = STATUS_USAGE,
    .run = report,
};
