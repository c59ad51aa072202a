#include "cli/export.h"

#include "base/environment.h"
#include "base/files.h"
#include "base/os/features.h"
#include "base/os/names.h"
#include "base/os/terminal.h"
#include "cli/export_ranks.h"
#include "cli/progress.h"
#include "cli/reading.h"
#include "format/errors.h"
#include "report/export/export.h"

#include <errno.h>

enum need { NEEDS_NOTHING, NEEDS_NO_TERMINAL, NEEDS_FILE };

static const struct export_format {
  const char *name;
  exporter *write; /* NULL if the Python package has it */
  enum need need;
  bool has_steps;
} formats[] = {
    {"perfetto", write_perfetto, NEEDS_NO_TERMINAL, false},
    {"chrome", write_chrome, NEEDS_NOTHING, false},
    {"sqlite", write_sqlite, NEEDS_FILE, true},
    {"csv", write_event_csv, NEEDS_NOTHING, true},
    {"folded", write_folded, NEEDS_NOTHING, false},
    {"kineto", write_one_rank, NEEDS_NOTHING, true},
    {"parquet", NULL, NEEDS_FILE, true},
};

static void find_steps(struct step_numbers *steps, struct profile *profile,
                       const struct query *query) {
  step_numbers_find(steps, profile, query);
  if (query->step_range && !steps->followed && !profile->error)
    say("--step-range: no steps were found in ranges named '%s'", query->step_range);
}

static void write_format(const struct output *output, struct opened_profile *opened,
                         const struct export_format *format, bool with_values) {
  struct profile *profile = &opened->profile;
  struct query query = opened->query;
  /* The output's own disk is known to have room. */
  const char *draft = output->draft;
  OWNED char *beside = draft ? format_text("%.*s.", (int)(base_name(draft) - draft), draft) : NULL;
  if (beside)
    query.scratch = variable_or("TMPDIR", beside);
  if (progress_would_disturb(output->stream))
    query.progress = NULL;
  if (format->need == NEEDS_FILE && !draft)
    profile->error = format_text("a database must be a regular file; name one with -o FILE");
  else if (format->need == NEEDS_NO_TERMINAL && os_is_terminal(output->stream))
    profile->error = format_text("this format is not text; name a file with -o FILE");
  struct step_numbers steps = {0};
  if (!profile->error && format->has_steps)
    find_steps(&steps, profile, &query);
  if (!profile->error)
    format->write(
        &(struct export_job){profile, &query, output->stream, draft, with_values, &steps});
  step_numbers_free(&steps);
  if (!profile->error)
    warn_of_gaps(profile, &query);
}

static int export_as(const struct invocation *invocation, const struct export_format *format) {
  struct opened_profile opened;
  struct output output;
  int status = open_for_writing(invocation, &opened, &output);
  if (!status) {
    write_format(&output, &opened, format, flag_value(invocation, "values"));
    status = finish_writing(&opened.profile, &output);
  }
  close_operands(&opened);
  return status;
}

static int make_directory(const char *path) {
  if (make_directories(path))
    return EXIT_SUCCESS;
  say("cannot write %s: %s", path, storage_error_text(errno));
  return EXIT_FAILURE;
}

static int export_to_directory(const struct invocation *invocation) {
  const char *directory = flag_value(invocation, "output");
  struct opened_profile opened;
  struct step_numbers steps = {0};
  int status = open_operands(invocation, &opened);
  status = status ? status : make_directory(directory);
  if (!status) {
    opened.query.scratch = variable_or("TMPDIR", directory);
    find_steps(&steps, &opened.profile, &opened.query);
    status = export_each_rank(directory, &opened, &steps);
  }
  step_numbers_free(&steps);
  close_operands(&opened);
  return status;
}

int list_events(struct invocation *invocation) {
  return export_as(invocation, &(struct export_format){.write = write_json_lines});
}

int list_calls(const struct invocation *invocation) {
  const char *format = flag_value(invocation, "format");
  if ((format && strcmp(format, "text") != 0) || flag_value(invocation, "by") ||
      flag_value(invocation, "top"))
    return usage_error(invocation, "--calls lists every call as text, and takes no --format, --by "
                                   "or --top; for other formats, see `gputap export`");
  return export_as(invocation, &(struct export_format){.write = write_calls});
}

static int explain_parquet(const struct invocation *invocation) {
  if (os_refusal_of(FEATURE_PYTHON_PACKAGE))
    return usage_error(invocation, "--format parquet: %s", os_refusal_of(FEATURE_PYTHON_PACKAGE));
  const char *output = flag_value(invocation, "output");
  if (!output || !*output || strcmp(output, "-") == 0)
    return usage_error(invocation, "Parquet needs a directory; name one with -o DIR");
  say("gputap's Python package writes Parquet. Install its wheel, and pip install pyarrow. Then "
      "run "
      "`python -m gputap export` with the same arguments");
  return EXIT_FAILURE;
}

static int export(struct invocation *invocation) {
  const char *names[COUNT_OF(formats) + 1] = {0};
  size_t chosen = COUNT_OF(formats);
  for (size_t at = 0; at < COUNT_OF(formats); at++)
    names[at] = formats[at].name;
  if (!flag_format(invocation, names, &chosen))
    return STATUS_USAGE;
  if (!names[chosen])
    return usage_error(invocation, "choose one with --format %s",
                       invocation->subcommand->flags[0].placeholder);
  if (!formats[chosen].write)
    return explain_parquet(invocation);
  if (formats[chosen].write == write_one_rank && output_is_directory(invocation))
    return export_to_directory(invocation);
  return export_as(invocation, &formats[chosen]);
}

static const struct flag flags[] = {
    {"format", 0, "perfetto|chrome|sqlite|csv|folded|kineto|parquet",
     "by default, as FILE's extension says"},
    {"output", 'o', "FILE", "write to FILE, not standard output"},
    {"values", 0, NULL, "put kernel arguments' values on the timeline"},
    FILTER_FLAGS,
    SCOPE_FLAGS,
    RUN_FLAG,
    HOST_OFFSET_FLAG,
    OWN_CODE_FLAG,
    DEBUGINFOD_FLAG,
    {0},
};

const struct subcommand export_command = {
    .name = "export",
    .summary = "write timelines, tables or flame graphs for other tools",
    .usage = "INPUT... [--format FORMAT] -o FILE [OPTION...]",
    .description =
        "Writes every event in order of time, on one timeline for all processes.\n"
        "Open a perfetto or chrome file at https://ui.perfetto.dev.\n"
        "A folded file has the nanoseconds of each stack, for flame-graph tools.\n"
        "A kineto file is one rank, for Holistic Trace Analysis; -o DIR/ writes every "
        "rank.\n" BY_SYSTEM("Parquet goes to a directory, with a set of files for each process.",
                            "Parquet is not available on Windows."),
    .examples = "  gputap export results --format perfetto -o solver.pftrace\n"
                "  gputap export results --format sqlite --from 2s --to 3s -o solver.db\n"
                "  gputap export results -o solver.folded\n"
                "  gputap export results --format kineto -o traces/\n",
    .flags = flags,
    .usage_status = STATUS_USAGE,
    .run = export,
};

static int make_each_directory(struct invocation *invocation) {
  int status = EXIT_SUCCESS;
  FOR_EACH (path, invocation->operands)
    status = status ? status : make_directory(*path);
  return status;
}

const struct subcommand make_directories_command = {
    .name = "__make-directories",
    .summary = "for the Python package's own use",
    .usage = "DIR...",
    .description = "",
    .examples = "",
    .flags = (const struct flag[]){{0}},
    .usage_status = STATUS_USAGE,
    .run = make_each_directory,
};
