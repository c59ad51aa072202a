#include "cli/progress.h"
#include "cli/reading.h"
#include "report/summary.h"

static void write_all_events(FILE *out, struct profile *profile, const void *context) {
  (void)context;
  progress_avoid(profile, out);
  write_events(out, profile);
  warn_of_gaps(profile);
}

static int events(struct invocation *invocation) {
  return read_and_write(invocation, write_all_events, NULL);
}

static const struct flag flags[] = {
    {"output", 'o', "FILE", "write to FILE, not standard output"},
    FILTER_FLAGS,
    RUN_FLAG,
    HOST_OFFSET_FLAG,
    {0},
};

const struct subcommand events_command = {
    .name = "events",
    .summary = "list every call, command, build and allocation as JSON lines",
    .usage = "INPUT... [OPTION...]",
    .description = "Prints each event as one line of JSON, with times on one timeline.\n"
                   "Lines are close to the order of time, but not sorted.",
    .examples = "  gputap events results | jq 'select(.kind == \"kernel\")'\n",
    .flags = flags,
    .usage_status = STATUS_USAGE,
    .run = events,
};
