/* An API as a result file describes it. Nothing here knows any vendor. */
#pragma once

#include "format/decode.h"
#include "support/index.h"
#include "support/text.h"

enum { API_MAX_FUNCTIONS = 1 << 14 };

enum parameter_type { TYPE_HEX, TYPE_UINT, TYPE_INT, TYPE_BOOL, TYPE_ENUM, TYPE_FLAGS };

struct parameter {
  const char *name;
  const char *set; /* of an enum or of flags */
  enum parameter_type type;
  size_t first; /* its place among the values */
  size_t width; /* a list may have up to so many */
};

/* A function's parameters, parsed. Functions with the same description share one. */
struct signature {
  const char *description;
  size_t width; /* of all of them */
  size_t count;
  struct parameter parameters[];
};

struct function {
  const char *name; /* NULL if not described */
  const struct signature *signature;
  uint64_t traits;
  const char *object;   /* the kind that it creates, retains or releases */
  size_t event_field;   /* of an enqueue's record, for the event that it returns; else 0 */
  size_t address_field; /* the same for a transfer's host memory */
};

struct constant {
  const char *set;
  uint64_t value;
  const char *name;
  size_t order; /* of two names for one value, the first counts */
};

struct api {
  ARRAY(struct function) functions;
  ARRAY(struct constant) constants; /* by value, once it is shared */
};

/* Takes in a function or constant record. */
void api_add(struct api *api, struct index *strings, struct index *signatures,
             const struct record *record);
/* Describes the records whose use is RECORD_PLAIN as if they were functions, by type. */
void api_describe_plain_records(struct function records[GTAP_FIRST_CALL], struct index *strings,
                                struct index *signatures);
/* Takes `api` over, and returns the equal one that `shared` holds: thousands of files need one. */
const struct api *api_share(struct map *shared, struct api *api);
void api_free_shared(struct map *shared);

extern const struct function undescribed_function;

/* Never NULL, and always named. */
static inline const struct function *api_function(const struct api *api, uint64_t number) {
  bool described = number < api->functions.count && api->functions.items[number].name;
  return described ? &api->functions.items[number] : &undescribed_function;
}

/* GTAP_UNKNOWN for one that is not described. */
uint64_t api_function_number(const struct api *api, const struct function *function);

const char *api_constant_name(const struct api *api, const char *set, uint64_t value);
/* NULL if it has none. Where two APIs share a file, the second has its own name for success. */
const char *api_status_name(const struct api *api, const struct function *function, int64_t status);
/* Adds a status by its name, or as a number. */
void api_add_status(struct text *text, const struct api *api, int64_t status);

bool slice_equals(struct slice slice, const char *text);

/* NULL if the field holds no text. */
const char *intern_field(struct index *strings, const struct record *record, size_t field);
