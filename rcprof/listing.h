/* rcprof's questions about counters, which run no program. */
#pragma once

#include "support/invocation.h"

bool asks_about_counters(const struct invocation *invocation);
/* About the installed devices, which `gputap counters` answers. */
bool asks_about_devices(const struct invocation *invocation);
/* Answers the other questions. Returns the exit status. */
int answer_about_counters(const struct invocation *invocation);
