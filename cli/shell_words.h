/* What a shell may have left undone in gputap's own words: quotes, ~ and patterns. */
#pragma once

#include "support/invocation.h"

/* Rewrites the flags' values and the operands, but not a command's words. False after a usage
 * error. */
bool finish_shells_work(struct invocation *invocation);

/* --help, -h, and on Windows also /?. */
bool asks_for_help(const char *word);
