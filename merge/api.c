#include "merge/api.h"

#include <inttypes.h>

enum { STEM_LENGTH = 3 };

static const struct function undescribed = {.name = "(unknown function)"};

const char *intern_field(struct index *strings, const struct record *record, size_t field) {
  struct slice text = record_text(record, field);
  return text.bytes ? intern_bytes(strings, text.bytes, text.length) : NULL;
}

void api_add(struct api *api, struct index *strings, const struct record *record) {
  if (record->type == GTAP_CONSTANT) {
    struct constant constant = {intern_field(strings, record, CONSTANT_SET),
                                record->fields[CONSTANT_VALUE],
                                intern_field(strings, record, CONSTANT_NAME), api->constants.count};
    if (constant.set && constant.name)
      APPEND(api->constants, constant);
    return;
  }
  uint64_t number = record->fields[FUNCTION_NUMBER];
  if (number >= API_MAX_FUNCTIONS)
    return;
  api->functions.items = array_reserve(api->functions.items, &api->functions.capacity, number + 1,
                                       sizeof *api->functions.items);
  while (api->functions.count <= number)
    APPEND(api->functions, (struct function){0});
  uint64_t traits = record->fields[FUNCTION_TRAITS];
  api->functions.items[number] = (struct function){
      intern_field(strings, record, FUNCTION_NAME),
      intern_field(strings, record, FUNCTION_PARAMETERS), traits == GTAP_UNKNOWN ? 0 : traits,
      intern_field(strings, record, FUNCTION_OBJECT)};
}

static void free_api(struct api *api) {
  free(api->functions.items);
  free(api->constants.items);
  free(api);
}

static bool same_bytes(const void *a, size_t a_size, const void *b, size_t b_size) {
  return a_size == b_size && (!a_size || memcmp(a, b, a_size) == 0);
}

#define BYTES_OF(array) (array).items, (array).count * sizeof *(array).items

static int compare_constants(const void *left, const void *right) {
  const struct constant *a = left;
  const struct constant *b = right;
  return a->value != b->value ? COMPARE(a->value, b->value) : COMPARE(a->order, b->order);
}

const struct api *api_share(struct map *shared, struct api *api) {
  SORT(api->constants, compare_constants);
  uint64_t hash = map_hash(map_hash(0, BYTES_OF(api->functions)), BYTES_OF(api->constants));
  for (const struct api *known; (known = map_get(shared, hash)); hash += 2) {
    if (same_bytes(BYTES_OF(known->functions), BYTES_OF(api->functions)) &&
        same_bytes(BYTES_OF(known->constants), BYTES_OF(api->constants))) {
      free_api(api);
      return known;
    }
  }
  return must(map_put(shared, hash, api) ? api : NULL);
}

void api_free_shared(struct map *shared) {
  MAP_FOR_EACH (entry, shared)
    free_api(entry->value);
  map_free(shared);
}

const struct function *api_function(const struct api *api, uint64_t number) {
  bool described = number < api->functions.count && api->functions.items[number].name;
  return described ? &api->functions.items[number] : &undescribed;
}

uint64_t api_function_number(const struct api *api, const struct function *function) {
  return function == &undescribed ? GTAP_UNKNOWN : (uint64_t)(function - api->functions.items);
}

bool slice_equals(struct slice slice, const char *text) {
  return slice.bytes && strlen(text) == slice.length &&
         memcmp(slice.bytes, text, slice.length) == 0;
}

const char *api_constant_name(const struct api *api, struct slice set, uint64_t value) {
  const struct constant *constants = api->constants.items;
  size_t at = 0;
  for (size_t end = api->constants.count; at < end;) {
    size_t middle = (at + end) / 2;
    if (constants[middle].value < value)
      at = middle + 1;
    else
      end = middle;
  }
  for (; at < api->constants.count && constants[at].value == value; at++)
    if (slice_equals(set, constants[at].set))
      return constants[at].name;
  return NULL;
}

void api_add_status(struct text *text, const struct api *api, int64_t status) {
  struct slice set = {GTAP_STATUS_SET, strlen(GTAP_STATUS_SET)};
  const char *name = api_constant_name(api, set, gtap_from_signed(status));
  if (name)
    text_add(text, "%s", name);
  else
    text_add(text, "%" PRId64, status);
}

const char *api_status_name(const struct api *api, const struct function *function,
                            int64_t status) {
  char own_set[sizeof GTAP_STATUS_SET + 1 + STEM_LENGTH] = GTAP_STATUS_SET ".";
  strncat(own_set, function->name + strspn(function->name, "_"), STEM_LENGTH);
  const char *name =
      status ? NULL : api_constant_name(api, (struct slice){own_set, strlen(own_set)}, 0);
  struct slice set = {GTAP_STATUS_SET, strlen(GTAP_STATUS_SET)};
  return name ? name : api_constant_name(api, set, gtap_from_signed(status));
}

/* The text from `*at` up to one of `ends`, if it starts with `opener`. */
static struct slice take_part(const char **at, char opener, const char *ends) {
  if (opener && **at != opener)
    return (struct slice){0};
  *at += opener != '\0';
  struct slice part = {*at, strcspn(*at, ends)};
  *at += part.length;
  return part;
}

bool api_next_parameter(const char **at, struct parameter *parameter) {
  if (!*at || !*(*at += strspn(*at, " ")))
    return false;
  parameter->name = take_part(at, '\0', ": ");
  parameter->type = take_part(at, ':', ".* ");
  parameter->set = take_part(at, '.', "* ");
  struct slice width = take_part(at, '*', " ");
  parameter->width = width.bytes ? strtoul(width.bytes, NULL, 10) : 1;
  return true;
}
