#include "merge/api.h"

#include <inttypes.h>

enum { STEM_LENGTH = 3, LONGEST_PARAMETER_NAME = 63 };

static const struct signature no_parameters;
const struct function undescribed_function = {"(unknown function)", .signature = &no_parameters};

const char *intern_field(struct index *strings, const struct record *record, size_t field) {
  struct slice text = record_text(record, field);
  return text.bytes ? intern_bytes(strings, text.bytes, text.length) : NULL;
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

static enum parameter_type type_named(struct slice name) {
  static const char *const names[] = {
      [TYPE_HEX] = "hex",   [TYPE_UINT] = "uint", [TYPE_INT] = "int",
      [TYPE_BOOL] = "bool", [TYPE_ENUM] = "enum", [TYPE_FLAGS] = "flags"};
  for (enum parameter_type type = 0; type < COUNT_OF(names); type++)
    if (slice_equals(name, names[type]))
      return type;
  return TYPE_HEX;
}

/* Parses `name:type.set*width`, and moves past it. False at the end. */
static bool take_parameter(const char **at, struct index *strings, struct parameter *parameter) {
  *at += strspn(*at, " ");
  if (!**at)
    return false;
  struct slice name = take_part(at, '\0', ": ");
  struct slice type = take_part(at, ':', ".* ");
  struct slice set = take_part(at, '.', "* ");
  struct slice width = take_part(at, '*', " ");
  *parameter = (struct parameter){
      .name = intern_bytes(strings, name.bytes, MIN(name.length, LONGEST_PARAMETER_NAME)),
      .set = set.bytes ? intern_bytes(strings, set.bytes, set.length) : "",
      .type = type_named(type),
      .width = width.bytes ? strtoul(width.bytes, NULL, 10) : 1};
  return true;
}

/* `description` is interned. Parameters that would take more than `room` fields are left out. */
static const struct signature *signature_of(const char *description, size_t room,
                                            struct index *strings, struct index *signatures) {
  if (!description)
    return &no_parameters;
  struct parameter parameters[CODEC_MAX_FIELDS + 1];
  size_t count = 0;
  size_t width = 0;
  const char *at = description;
  while (take_parameter(&at, strings, &parameters[count]) && parameters[count].width &&
         parameters[count].width <= room - width) {
    parameters[count].first = width;
    width += parameters[count++].width;
  }
  size_t size = count * sizeof *parameters;
  struct signature key = {description, width, count};
  struct signature *signature = index_entry(signatures, &key, sizeof key, sizeof key + size);
  memcpy(signature->parameters, parameters, size);
  return signature;
}

static size_t enqueue_field(uint64_t traits, const struct signature *signature, const char *name) {
  for (size_t at = 0; traits & GTAP_ENQUEUES && at < signature->count; at++)
    if (strcmp(signature->parameters[at].name, name) == 0)
      return CALL_FIRST_PARAMETER + signature->parameters[at].first;
  return 0;
}

/* The table of records, a line at a time. */
static const struct record_line {
  enum { LINE_RECORD, LINE_FIELD } kind;
  unsigned number; /* a record's type, or a field's width */
  const char *name;
  const char *type;
  enum record_use use;
} record_lines[] = {
#define RECORD(type, number, name, use) {LINE_RECORD, number, name, NULL, use},
#define FIELD(id, name, type) FIELDS(id, name, type, 1)
#define FIELDS(id, name, type, count) {LINE_FIELD, count, name, type, 0},
#define END(count)
#include "format/records.def"
};

void api_describe_plain_records(struct function records[GTAP_FIRST_CALL], struct index *strings,
                                struct index *signatures) {
  const struct record_line *end = record_lines + COUNT_OF(record_lines);
  for (const struct record_line *record = record_lines; record < end; record++) {
    if (record->kind != LINE_RECORD || record->use != RECORD_PLAIN)
      continue;
    struct text fields = {0};
    /* A frame's id means nothing outside its file. Events show it as their site. */
    for (const struct record_line *field = record + 1;
         field < end && field->kind == LINE_FIELD && strcmp(field->type, "frame") != 0; field++)
      text_add(&fields, "%s:%s*%u ", field->name, field->type, field->number);
    OWNED char *description = text_take(&fields);
    records[record->number] =
        (struct function){.name = record->name,
                          .signature = signature_of(intern(strings, description), CODEC_MAX_FIELDS,
                                                    strings, signatures)};
  }
}

void api_add(struct api *api, struct index *strings, struct index *signatures,
             const struct record *record) {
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
  traits = traits == GTAP_UNKNOWN ? 0 : traits;
  const struct signature *signature =
      signature_of(intern_field(strings, record, FUNCTION_PARAMETERS),
                   CODEC_MAX_FIELDS - CALL_FIRST_PARAMETER, strings, signatures);
  api->functions.items[number] =
      (struct function){.name = intern_field(strings, record, FUNCTION_NAME),
                        .signature = signature,
                        .traits = traits,
                        .object = intern_field(strings, record, FUNCTION_OBJECT),
                        .event_field = enqueue_field(traits, signature, "event"),
                        .address_field = enqueue_field(traits, signature, "host")};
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
  api->functions.capacity = api->functions.count + 1;
  api->functions.items =
      must(reallocarray(api->functions.items, api->functions.capacity, sizeof(struct function)));
  return must(map_put(shared, hash, api) ? api : NULL);
}

void api_free_shared(struct map *shared) {
  MAP_FOR_EACH (entry, shared)
    free_api(entry->value);
  map_free(shared);
}

uint64_t api_function_number(const struct api *api, const struct function *function) {
  return function == &undescribed_function ? GTAP_UNKNOWN
                                           : (uint64_t)(function - api->functions.items);
}

bool slice_equals(struct slice slice, const char *text) {
  return slice.bytes && strlen(text) == slice.length &&
         memcmp(slice.bytes, text, slice.length) == 0;
}

const char *api_constant_name(const struct api *api, const char *set, uint64_t value) {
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
    if (strcmp(set, constants[at].set) == 0)
      return constants[at].name;
  return NULL;
}

void api_add_status(struct text *text, const struct api *api, int64_t status) {
  const char *name = api_constant_name(api, GTAP_STATUS_SET, gtap_from_signed(status));
  if (name)
    text_add(text, "%s", name);
  else
    text_add(text, "%" PRId64, status);
}

const char *api_status_name(const struct api *api, const struct function *function,
                            int64_t status) {
  char own_set[sizeof GTAP_STATUS_SET + 1 + STEM_LENGTH] = GTAP_STATUS_SET ".";
  strncat(own_set, function->name + strspn(function->name, "_"), STEM_LENGTH);
  const char *name = status ? NULL : api_constant_name(api, own_set, 0);
  return name ? name : api_constant_name(api, GTAP_STATUS_SET, gtap_from_signed(status));
}
