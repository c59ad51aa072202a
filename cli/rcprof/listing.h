/* rcprof's questions about counters, which run no program. */
#pragma once

#include "cli/command.h"

bool asks_about_counters(const struct invocation *invocation);
/* Returns the exit status. */
int answer_about_counters(const struct invocation *invocation);
