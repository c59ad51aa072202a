#include "merge/limits.h"

#include "support/units.h"

static_assert(LIMIT_COUNT <= COUNT_OF(((struct profile *)0)->limits_passed), "it needs more room");

static const struct {
  const char *name;
  uint64_t most;
  const char *what;
  const char *cost;
} limits[LIMIT_COUNT] = {
#define RECORDING_LIMIT(id, ...) {__VA_ARGS__},
#define LIMIT(id, ...) {__VA_ARGS__},
#include "format/limits.def"
};

void limits_pass(struct profile *profile, enum limit limit, uint64_t times) {
  FETCH_ADD(profile->limits_passed[limit], times);
}

void limits_pass_named(struct profile *profile, const char *name, uint64_t times) {
  for (enum limit limit = 0; name && times != GTAP_UNKNOWN && limit < LIMIT_COUNT; limit++)
    if (strcmp(limits[limit].name, name) == 0)
      limits_pass(profile, limit, times);
}

struct passed_limit limits_account(const struct profile *profile, enum limit limit) {
  uint64_t count = profile->limits_passed[limit];
  if ((int)limit < (int)RECORDING_LIMIT_COUNT)
    FOR_EACH (source, profile->sources)
      count += (*source)->header.limits_passed[limit];
  return (struct passed_limit){limits[limit].name, limits[limit].most, count};
}

char *limits_describe(const struct profile *profile, enum limit limit) {
  struct passed_limit passed = limits_account(profile, limit);
  if (!passed.count)
    return NULL;
  return format_text("%s, past the limit of %s %s: %s.", limits[limit].cost,
                     as_count(passed.most).text, limits[limit].what, as_count(passed.count).text);
}
