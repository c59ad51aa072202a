#include "base/files.h"
#include "base/os/command_start.h"
#include "base/os/streams.h"
#include "base/spelling.h"
#include "cli/block/block.h"
#include "cli/command.h"
#include "cli/export.h"
#include "cli/help.h"
#include "cli/probe/probe.h"
#include "cli/probe/table.h"
#include "cli/shell_words.h"
#include "report/output/output.h"

#include <stdio.h>
#include <string.h>

static const struct subcommand *const subcommands[] = {
    &run_command,      &report_command, &diff_command,   &kernel_command,
    &counters_command, &export_command, &events_command, &merge_command,
    &env_command,      &pause_command,  &resume_command, &top_command,
    &system_command,   &doctor_command, &rcprof_command, NULL,
};

static const struct subcommand *const unlisted[] = {&block_prepare_command, &block_record_command,
                                                    &make_directories_command};

static int dispatch(const char *name, char **arguments) {
  for (size_t at = 0; at < COUNT_OF(unlisted); at++)
    if (strcmp(name, unlisted[at]->name) == 0)
      return subcommand_run(unlisted[at], arguments);
  bool help = strcmp(name, "help") == 0;
  bool manual = help && *arguments && strcmp(*arguments, "--man") == 0;
  arguments += manual;
  if (manual && !*arguments) {
    print_manual(NULL, subcommands);
    return EXIT_SUCCESS;
  }
  if (help && *arguments)
    name = *arguments;
  struct suggestion suggestion = {.typed = name};
  for (size_t at = 0; subcommands[at]; at++) {
    if (manual && strcmp(name, subcommands[at]->name) == 0) {
      print_manual(subcommands[at], subcommands);
      return EXIT_SUCCESS;
    }
    if (strcmp(name, subcommands[at]->name) == 0)
      return subcommand_run(subcommands[at], help ? (char *[]){"--help", NULL} : arguments);
    suggestion_consider(&suggestion, subcommands[at]->name);
  }
  if (strcmp(name, "help") == 0 || asks_for_help(name)) {
    print_overview(stdout, subcommands);
    return EXIT_SUCCESS;
  }
  if (strcmp(name, "--version") == 0) {
    puts("gputap " GPUTAP_VERSION);
    return EXIT_SUCCESS;
  }
  say("unknown subcommand '%s'; the nearest is '%s'. To profile a program: gputap run -- PROGRAM",
      name, suggestion.nearest);
  return STATUS_USAGE;
}

int main(int count, char **arguments) {
  (void)count;
  arguments = os_start_command(arguments);
  bool has_subcommand = arguments[0] && arguments[1];
  if (has_subcommand && strcmp(arguments[1], PROBE_SUBCOMMAND) == 0)
    probe_main(arguments + 2);
  os_watch_standard_output();
  bool through_link = arguments[0] && strcmp(base_name(arguments[0]), rcprof_command.name) == 0;
  if (!has_subcommand && !through_link) {
    print_overview(stderr, subcommands);
    return STATUS_USAGE;
  }
  int status = through_link ? subcommand_run(&rcprof_command, arguments + 1)
                            : dispatch(arguments[1], arguments + 2);
  return output_flush_standard() || status ? status : EXIT_FAILURE;
}
