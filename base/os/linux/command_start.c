#include "base/os/command_start.h"

const bool os_shell_expands_patterns = true;

char **os_start_command(char **arguments) {
  return arguments;
}
