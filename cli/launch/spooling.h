/* --spool under the launcher, which can move the results out however the command ends. */
#pragma once

#include "recorder/file/spool.h"

#include <stdbool.h>

struct spooling {
  char *directory; /* this launch's own, in the spool; NULL if there is none */
  struct spool spool;
};

/* Returns 0 or an error, with `directory` set either way. */
int spooling_start(struct spooling *spooling, const struct settings *settings, const char *output,
                   const char *run);

/* While `still_in_use`, the files stay where they are. Says what it leaves behind. */
void spooling_finish(struct spooling *spooling, bool still_in_use);
