/* An API as a result file describes it. Nothing here knows any vendor. */
#pragma once

#include "format/decode.h"
#include "support/index.h"
#include "support/text.h"

enum { API_MAX_FUNCTIONS = 1 << 14 };

struct function {
  const char *name; /* NULL if not described */
  const char *parameters;
  uint64_t traits;
  const char *object; /* the kind that it creates, retains or releases */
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
void api_add(struct api *api, struct index *strings, const struct record *record);
/* Takes `api` over, and returns the equal one that `shared` holds: thousands of files need one. */
const struct api *api_share(struct map *shared, struct api *api);
void api_free_shared(struct map *shared);

/* Never NULL, and always named. */
const struct function *api_function(const struct api *api, uint64_t number);

/* GTAP_UNKNOWN for one that is not described. */
uint64_t api_function_number(const struct api *api, const struct function *function);

const char *api_constant_name(const struct api *api, struct slice set, uint64_t value);
/* NULL if it has none. Where two APIs share a file, the second has its own name for success. */
const char *api_status_name(const struct api *api, const struct function *function, int64_t status);
/* Adds a status by its name, or as a number. */
void api_add_status(struct text *text, const struct api *api, int64_t status);

struct parameter {
  struct slice name;
  struct slice type;
  struct slice set; /* of an enum or of flags */
  size_t width;
};

/* Steps through a function's `parameters`. */
bool api_next_parameter(const char **at, struct parameter *parameter);
bool slice_equals(struct slice slice, const char *text);

/* NULL if the field holds no text. */
const char *intern_field(struct index *strings, const struct record *record, size_t field);
