#include "cli/reading.h"
#include "merge/merged_file.h"

static void write_merged(FILE *out, struct profile *profile, const void *context) {
  (void)context;
  merged_file_write(profile, out);
  warn_of_damage(profile);
}

static int merge(struct invocation *invocation) {
  if (!flag_value(invocation, "output"))
    return usage_error(invocation, "name the merged file with -o FILE.gtap");
  return read_and_write(invocation, true, write_merged, NULL);
}

static const struct flag flags[] = {
    {"output", 'o', "FILE", "the merged file"},
    RUN_FLAG,
    {0},
};

const struct subcommand merge_command = {
    .name = "merge",
    .summary = "pack results into one compressed file",
    .usage = "INPUT... -o FILE.gtap",
    .description = "Packs results into one compressed file, which reads as the inputs do.\n"
                   "What is in several inputs counts once. The inputs are left as they are.",
    .examples = "  gputap merge results -o solver.gtap\n"
                "  gputap merge node1.gtap node2.gtap -o job.gtap\n",
    .flags = flags,
    .usage_status = STATUS_USAGE,
    .run = merge,
};
