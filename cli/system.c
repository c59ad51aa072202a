#include "base/os/paths.h"
#include "cli/command.h"
#include "cli/system/actions.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum system_action { ACTION_INSTALL, ACTION_UNINSTALL, ACTION_STATUS };

static bool act(enum system_action action, const char *root) {
  if (action == ACTION_STATUS)
    return system_print_status(root);
  if (!(action == ACTION_INSTALL ? system_install(root) : system_uninstall(root)))
    return false;
  if (action == ACTION_INSTALL)
    system_print_status(root);
  else
    puts("gputap is now removed from the system. Sessions that are open keep its variables.");
  return true;
}

static int manage_system(struct invocation *invocation) {
  static const char *const actions[] = {[ACTION_INSTALL] = "install",
                                        [ACTION_UNINSTALL] = "uninstall",
                                        [ACTION_STATUS] = "status",
                                        NULL};
  uint64_t action = 0;
  char problem[OPTION_PROBLEM_SIZE] = "name one of install, uninstall and status";
  if (invocation->operands.count != 1 ||
      !option_parse_choice(actions, invocation->operands.items[0], &action, problem))
    return usage_error(invocation, "%s", problem);
  const char *given = flag_value(invocation, "root");
  OWNED char *directory = given ? os_real_path(given) : NULL;
  if (given && !directory) {
    say("--root: %s: %s", given, strerror(errno));
    return EXIT_FAILURE;
  }
  bool is_this_machine = !directory || strcmp(directory, "/") == 0;
  return act((enum system_action)action, is_this_machine ? "" : directory) ? EXIT_SUCCESS
                                                                           : EXIT_FAILURE;
}

static const struct flag flags[] = {
    {"root", 0, "DIR", "act on the system under DIR, such as an image"},
    {0},
};

const struct subcommand system_command = {
    .name = "system",
    .summary = "register the collectors for every program, dormant until asked",
    .usage = "install|uninstall|status [OPTION...]",
    .description =
        "Registers the collectors system-wide. They stay dormant unless GPUTAP_OUTPUT is set,\n"
        "or " SYSTEM_CONFIG " selects the program. `uninstall` restores the earlier state.\n"
        "`status` exits 1 unless the registration is whole and current.",
    .examples = BY_SYSTEM("  sudo gputap system install\n"
                          "  GPUTAP_OUTPUT=results ./solver; gputap report results\n",
                          "  gputap system install      (in an administrator's prompt)\n"
                          "  set \"GPUTAP_OUTPUT=results\" & solver & gputap report results\n"),
    .flags = flags,
    .usage_status = STATUS_USAGE,
    .run = manage_system,
};
