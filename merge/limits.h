/* The account of the limits that a profile passed, while it was recorded or read. */
#pragma once

#include "format/limits.h"
#include "merge/profile.h"

/* Counts `times` losses of detail. Any thread may call it. A pass that can run in several walks
 * should count once, when its results are used. */
void limits_pass(struct profile *profile, enum limit limit, uint64_t times);
/* The same for a record of a reduced source. A name of a newer version is passed over. */
void limits_pass_named(struct profile *profile, const char *name, uint64_t times);

struct passed_limit {
  const char *name;
  uint64_t most;
  uint64_t count; /* 0 if it was not passed */
};

/* It sums the collectors' counts and the reader's. */
struct passed_limit limits_account(const struct profile *profile, enum limit limit);
/* A sentence, as a new string; or NULL if the limit was not passed. */
char *limits_describe(const struct profile *profile, enum limit limit);
