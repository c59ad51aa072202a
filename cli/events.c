#include "base/os/names.h"
#include "cli/export.h"
#include "cli/reading.h"

static const struct flag flags[] = {
    {"output", 'o', "FILE", "write to FILE, not standard output"},
    FILTER_FLAGS,
    SCOPE_FLAGS,
    RUN_FLAG,
    HOST_OFFSET_FLAG,
    {0},
};

const struct subcommand events_command = {
    .name = "events",
    .summary = "list every call, command, build and allocation as JSON lines",
    .usage = "INPUT... [OPTION...]",
    .description = "Prints each event as one line of JSON, in order of time on one timeline.",
    .examples = BY_SYSTEM("  gputap events results | jq 'select(.kind == \"kernel\")'\n",
                          "  gputap events results > events.jsonl\n"),
    .flags = flags,
    .usage_status = STATUS_USAGE,
    .run = list_events,
};
