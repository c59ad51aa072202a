/* `gputap run`, for a subcommand that has more to do afterwards. */
#pragma once

#include "support/invocation.h"

struct run_outcome {
  int status;       /* to exit with */
  int signal;       /* that killed the command; or 0 */
  bool interrupted; /* it died of a Ctrl-C */
};

/* Leaves the recording variables set in this process. */
struct run_outcome run_and_record(struct invocation *invocation);

/* A shell leaves a loop on Ctrl-C only if its child died of it. It still shows 130. */
void die_if_interrupted(struct run_outcome outcome);
