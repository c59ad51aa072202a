/* `spool`: results are recorded on the node's own disk, and moved to the output directory at the
 * end. Until then a marker there says where they are. Functions return 0 or an error. */
#pragma once

#include "options/settings.h"

struct spool {
  const char *output;
  const struct settings *settings;
  char marker[NAME_MAX + 1];
};

/* `place` is the spooled file or directory. */
int spool_announce(struct spool *spool, const char *run, const char *place);
/* The file appears whole or not at all, and stays in the spool unless it has arrived. */
int spool_move_out(const struct spool *spool, const char *path);
void spool_withdraw(const struct spool *spool);
