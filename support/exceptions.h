/* The exit codes with which Windows ends a process. They are read on every system. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define CODE_OF_CTRL_C 0xC000013AU

/* Whether the process died of an exception. */
bool is_crash_code(uint64_t code);
/* Whether its libraries could not be loaded, so that it never ran. */
bool is_loader_code(uint64_t code);

/* Such as "an access violation (0xC0000005)", or else the number alone. A new string. */
char *describe_exit_code(uint64_t code);
