/* The flag in a live result file that tells its process to record nothing. */
#pragma once

#include "merge/profile.h"

static inline bool may_be_live(const struct source *source) {
  return source->life != LIFE_OVER && source->life != LIFE_ON_OTHER_HOST;
}

/* Says why if it fails. */
bool pause_flag_set(const struct source *source, uint32_t paused);

/* After the flags were cleared, so that what the user does next is recorded. */
void pause_flags_wait_until_awake(const struct profile *profile);
