/* Divides a listed profile into its runs, so that each can be read without listing all again. */
#pragma once

#include "merge/profile.h"

struct run_share {
  const char *run; /* NULL if the profile has none */
  ARRAY(struct source *) sources;
  ARRAY(struct flaw) flaws;
  ARRAY(struct unwritten) unwritten;
};

/* Of struct run_share, oldest first. There is at least one. */
struct index run_shares_of(const struct profile *listed);
void run_shares_free(struct index *shares);
