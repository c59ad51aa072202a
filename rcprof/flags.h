/* rcprof's flags. Unlike gputap's own they may be abbreviated or bundled, and an unknown one is no
 * error. */
#pragma once

#include "support/invocation.h"

extern const struct flag rcprof_flags[];

bool rcprof_parse(struct invocation *invocation, char **words);

/* Says so of each flag that was given and cannot be honoured. */
void mention_unhonoured(const struct invocation *invocation);
