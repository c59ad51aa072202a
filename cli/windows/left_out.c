/* The subcommands and flags that Windows goes without. Each says so. */
#include "base/os/features.h"
#include "cli/block/block.h"
#include "cli/command.h"
#include "cli/runtimes/opencl/loader_choice.h"

static bool take_any_words(struct invocation *invocation, char **words) {
  (void)invocation;
  (void)words;
  return true;
}

static int refuse(struct invocation *invocation) {
  say("%s", os_refusal_of(invocation->subcommand == &rcprof_command     ? FEATURE_RCPROF
                          : invocation->subcommand == &counters_command ? FEATURE_COUNTERS
                                                                        : FEATURE_PYTHON_PACKAGE));
  return STATUS_USAGE;
}

#define LEFT_OUT(its_name)                                                                         \
  {                                                                                                \
    .name = (its_name), .summary = "not available on Windows", .flags = no_flags,                  \
    .parse = take_any_words, .run = refuse                                                         \
  }

static const struct flag no_flags[] = {{0}};
const struct subcommand rcprof_command = LEFT_OUT("rcprof");
const struct subcommand counters_command = LEFT_OUT("counters");
const struct subcommand block_prepare_command = LEFT_OUT("__prepare-blocks");
const struct subcommand block_record_command = LEFT_OUT("__record-block");

char *loader_resolve(const char *choice) {
  (void)choice;
  say("--opencl-loader: %s; put the OpenCL.dll that you want beside the program",
      os_refusal_of(FEATURE_LOADER_CHOICE));
  return NULL;
}

bool loader_put_first(const char *loader, const char *output, const char *run) {
  (void)output;
  (void)run;
  return loader_resolve(loader);
}
