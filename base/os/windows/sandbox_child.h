/* Windows cannot fork, so a sandbox is the command again, started with these two arguments. */
#pragma once

#define SANDBOX_SUBCOMMAND "__sandbox"

/* `channel` is the number of a handle that it inherited. */
_Noreturn void sandbox_serve(const char *channel);
