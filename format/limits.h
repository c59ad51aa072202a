/* The numbers and values of the limits in limits.def. */
#pragma once

#include "format/format.h"

enum limit {
#define RECORDING_LIMIT(id, ...) LIMIT_##id,
#define LIMIT(id, ...) LIMIT_##id,
#include "format/limits.def"
  LIMIT_COUNT
};

enum {
#define RECORDING_LIMIT(id, name, most, ...) MOST_##id = (most),
#define LIMIT(id, name, most, ...) MOST_##id = (most),
#include "format/limits.def"
};

enum {
#define RECORDING_LIMIT(id, ...) RECORDING_##id,
#define LIMIT(...)
#include "format/limits.def"
  RECORDING_LIMIT_COUNT
};
static_assert((int)RECORDING_LIMIT_COUNT <= (int)GTAP_LIMIT_COUNTERS, "the header has no room");
