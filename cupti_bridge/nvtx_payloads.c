#include "cupti_bridge/nvtx_payloads.h"

#include "cupti_bridge/nvtx_registry.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  DEEPEST = 8, /* a schema can name itself */
  /* An entry among the first so many can give the length of a later one. */
  REMEMBERED_ENTRIES = 64,
  /* Entries that are hidden or empty add no text, so the text's limit does not bound the time. */
  MOST_STEPS = 100000,
};

/* The zero is for a type that is not known. */
enum value_reading {
  AS_UNKNOWN,
  AS_UNSIGNED,
  AS_SIGNED,
  AS_FLOAT,
  AS_HEX,
  AS_STRING,
  AS_HANDLE,
  AS_OTHER
};

/* By NVTX_PAYLOAD_ENTRY_TYPE. For a string, the size is that of a character. */
/* clang-format off */
static const struct basic_type {
  uint8_t reading;
  uint8_t size;
} basic_types[] = {
    [1] = {AS_SIGNED, 1}, {AS_UNSIGNED, 1}, {AS_SIGNED, 2}, {AS_UNSIGNED, 2}, {AS_SIGNED, 4},
    {AS_UNSIGNED, 4}, {AS_SIGNED, sizeof(long)}, {AS_UNSIGNED, sizeof(long)}, {AS_SIGNED, 8},
    {AS_UNSIGNED, 8},
    [11] = {AS_SIGNED, 1}, {AS_UNSIGNED, 1}, {AS_SIGNED, 2}, {AS_UNSIGNED, 2}, {AS_SIGNED, 4},
    {AS_UNSIGNED, 4}, {AS_SIGNED, 8}, {AS_UNSIGNED, 8},
    [19] = {AS_FLOAT, 4}, {AS_FLOAT, 8}, {AS_OTHER, 16}, {AS_UNSIGNED, 8}, {AS_HEX, 8},
    [24] = {AS_UNSIGNED, sizeof(wchar_t)}, {AS_UNSIGNED, 1}, {AS_UNSIGNED, 2}, {AS_UNSIGNED, 4},
    [32] = {AS_UNSIGNED, 1}, {AS_OTHER, 16}, {AS_OTHER, 16},
    [42] = {AS_FLOAT, 2}, {AS_FLOAT, 4}, {AS_FLOAT, 8}, {AS_OTHER, 16},
    [ENTRY_BFLOAT] = {AS_FLOAT, 2}, [52] = {AS_FLOAT, 4},
    [ENTRY_CATEGORY] = {AS_UNSIGNED, 4}, [ENTRY_COLOR] = {AS_HEX, 4}, {AS_UNSIGNED, 8},
    [71] = {AS_UNSIGNED, 4}, {AS_UNSIGNED, 8}, {AS_UNSIGNED, 4}, {AS_UNSIGNED, 8},
    [75] = {AS_STRING, 1}, {AS_STRING, 1}, {AS_STRING, 2}, {AS_STRING, 4},
    [80] = {AS_HANDLE, 8},
};
/* clang-format on */

struct layout_entry {
  const char *name;
  uint64_t flags;
  uint64_t type;
  uint64_t detail; /* in an enumeration, the value */
  uint64_t offset;
};

/* A schema or an enumeration, copied from the program. */
struct payload_layout {
  bool is_enum;
  bool is_union;
  size_t size;    /* 0 if it is not given */
  size_t packing; /* the largest alignment of an entry; 0 for no limit */
  size_t count;
  struct layout_entry entries[];
};

static uint64_t add_layout(const char *domain, struct payload_layout *layout, uint64_t wanted_id) {
  static uint64_t last_id = FIRST_DYNAMIC_ID;
  uint64_t id = wanted_id >= FIRST_STATIC_ID ? wanted_id : FETCH_ADD(last_id, 1);
  const struct payload_layout *known = registry_find(REGISTERED_LAYOUT, domain, id);
  bool is_known =
      known && known->count == layout->count &&
      memcmp(known, layout, sizeof *layout + layout->count * sizeof *layout->entries) == 0;
  if (!is_known && registry_add(REGISTERED_LAYOUT, domain, id, layout))
    return id;
  free(layout);
  return is_known ? id : 0;
}

/* A count of 0 means that an entry of the type 0 ends them. */
static size_t entries_of(const struct nvtx_schema *schema) {
  size_t count = schema->given & SCHEMA_HAS_COUNT ? schema->count : 0;
  if (!count)
    while (schema->entries[count].type)
      count++;
  return count;
}

static struct payload_layout *new_layout(size_t count) {
  struct payload_layout *layout =
      count <= MOST_STEPS ? calloc(1, sizeof *layout + count * sizeof *layout->entries) : NULL;
  if (layout)
    layout->count = count;
  return layout;
}

uint64_t payloads_register_schema(const char *domain, const struct nvtx_schema *schema) {
  bool has_entries = schema && schema->given & SCHEMA_HAS_ENTRIES && schema->entries;
  struct payload_layout *layout = has_entries ? new_layout(entries_of(schema)) : NULL;
  if (!layout)
    return 0;
  layout->is_union = schema->type > SCHEMA_DYNAMIC;
  layout->size =
      schema->given & SCHEMA_HAS_SIZE && schema->type != SCHEMA_DYNAMIC ? schema->size : 0;
  layout->packing = schema->given & SCHEMA_HAS_PACKING ? schema->packing : 0;
  for (size_t at = 0; at < layout->count; at++) {
    const struct nvtx_entry *entry = &schema->entries[at];
    layout->entries[at] = (struct layout_entry){registry_handle(entry->name), entry->flags,
                                                entry->type, entry->detail, entry->offset};
  }
  return add_layout(domain, layout, schema->given & SCHEMA_HAS_ID ? schema->id : 0);
}

uint64_t payloads_register_enum(const char *domain, const struct nvtx_enum *enumeration) {
  bool has_entries = enumeration && enumeration->given & ENUM_HAS_ENTRIES && enumeration->entries;
  struct payload_layout *layout = has_entries ? new_layout(enumeration->count) : NULL;
  if (!layout)
    return 0;
  layout->is_enum = true;
  layout->size = enumeration->given & ENUM_HAS_SIZE ? MIN(enumeration->size, sizeof(uint64_t)) : 0;
  layout->size = layout->size ? layout->size : sizeof(int);
  for (size_t at = 0; at < layout->count; at++)
    layout->entries[at] = (struct layout_entry){registry_handle(enumeration->entries[at].name),
                                                .detail = enumeration->entries[at].value};
  return add_layout(domain, layout, enumeration->given & ENUM_HAS_ID ? enumeration->id : 0);
}

/* A member's name, from its last part back. A part is a name, or else an index. */
struct member_path {
  const struct member_path *outer;
  const char *name;
  size_t index;
};

struct payload_reader {
  const char *domain;
  struct decoded_payloads into;
  const char *bytes;
  size_t size;
  size_t at;
  size_t steps;
  unsigned depth;
  bool is_hidden;
  uint64_t last_number;
};

/* The bytes that part the members become question marks. */
static void clean_from(struct scratch_text *text, size_t from) {
  for (char *at = text->bytes + from; (at = strpbrk(at, GTAP_MEMBER_VALUE GTAP_MEMBER_END));)
    *at = '?';
}

static void add_path(struct scratch_text *text, const struct member_path *path, size_t from) {
  if (!path)
    return;
  add_path(text, path->outer, from);
  if (path->name) {
    scratch_add(text, *path->name && text->length > from ? "." : "");
    scratch_add(text, path->name);
    return;
  }
  char index[32];
  snprintf(index, sizeof index, "[%zu]", path->index);
  scratch_add(text, index);
}

/* Returns where its value starts. */
static size_t open_member(struct scratch_text *text, const struct member_path *path,
                          enum gtap_payload_type type) {
  size_t from = text->length;
  add_path(text, path, from);
  clean_from(text, from);
  scratch_add_bytes(text, (char[]){*GTAP_MEMBER_VALUE, (char)('0' + type)}, 2);
  return text->length;
}

static void close_member(struct scratch_text *text, size_t value_from) {
  clean_from(text, value_from);
  scratch_add(text, GTAP_MEMBER_END);
}

static void add_member(const struct payload_reader *reader, const struct member_path *path,
                       enum gtap_payload_type type, const char *value) {
  if (reader->is_hidden)
    return;
  size_t from = open_member(reader->into.members, path, type);
  scratch_add(reader->into.members, value);
  close_member(reader->into.members, from);
}

static void add_number(const struct payload_reader *reader, const struct member_path *path,
                       enum gtap_payload_type type, uint64_t bits) {
  char digits[17] = "";
  char *first = &digits[16];
  do
    *--first = "0123456789abcdef"[bits % 16];
  while (bits /= 16);
  add_member(reader, path, type, first);
}

/* Returns false, for its callers to stop at: the place of what follows is not known. */
static bool give_up(struct payload_reader *reader, const struct member_path *path) {
  reader->is_hidden = false;
  add_member(reader, path, GTAP_PAYLOAD_TEXT, "(not decoded)");
  return false;
}

static bool is_exhausted(struct payload_reader *reader) {
  return reader->into.members->is_cut || ++reader->steps > MOST_STEPS;
}

/* NULL if the payload ends before them. */
static const char *take_bytes(struct payload_reader *reader, size_t size) {
  if (reader->at > reader->size || size > reader->size - reader->at)
    return NULL;
  reader->at += size;
  return reader->bytes + reader->at - size;
}

static uint64_t bits_at(const char *bytes, size_t size) {
  uint64_t bits = 0;
  memcpy(&bits, bytes, MIN(size, sizeof bits));
  return bits;
}

static uint64_t float_of_half(uint64_t half) {
  uint32_t exponent = half >> 10 & 31;
  uint32_t fraction = half & 1023;
  uint32_t bits = (exponent == 31 ? 255 : exponent + 112) << 23 | fraction << 13;
  if (!exponent)
    memcpy(&bits, &(float){(float)fraction * 0x1p-24F}, sizeof bits);
  return (half >> 15 << 31) | bits;
}

static struct basic_type basic_type_of(uint64_t type) {
  return type < COUNT_OF(basic_types) ? basic_types[type] : (struct basic_type){0};
}

static void add_basic(struct payload_reader *reader, const struct member_path *path, uint64_t type,
                      uint64_t bits) {
  struct basic_type basic = basic_type_of(type);
  struct range_attributes *attributes = reader->into.attributes;
  uint64_t sign = UINT64_C(1) << (8U * basic.size - 1) % 64;
  if (attributes && type == ENTRY_COLOR) {
    attributes->flags |= GTAP_HAS_COLOR;
    attributes->color = (uint32_t)bits;
  } else if (attributes && type == ENTRY_CATEGORY) {
    attributes->category = (uint32_t)bits;
  } else if (basic.reading == AS_SIGNED) {
    add_number(reader, path, GTAP_PAYLOAD_SIGNED, (bits ^ sign) - sign);
  } else if (basic.reading == AS_FLOAT && basic.size == 2) {
    add_number(reader, path, GTAP_PAYLOAD_FLOAT,
               type == ENTRY_BFLOAT ? bits << 16 : float_of_half(bits));
  } else if (basic.reading == AS_FLOAT) {
    add_number(reader, path, basic.size == 4 ? GTAP_PAYLOAD_FLOAT : GTAP_PAYLOAD_DOUBLE, bits);
  } else if (basic.reading == AS_OTHER) {
    add_member(reader, path, GTAP_PAYLOAD_TEXT, "(not decoded)");
  } else {
    add_number(reader, path, basic.reading == AS_HEX ? GTAP_PAYLOAD_HEX : GTAP_PAYLOAD_UNSIGNED,
               bits);
  }
}

static bool is_pointer_entry(const struct layout_entry *entry) {
  return entry->flags & ENTRY_POINTER || (basic_type_of(entry->type).reading == AS_STRING &&
                                          !(entry->flags & ENTRY_ARRAY) && !entry->detail);
}

/* `length` is that of a string which lies in the payload, or 0. */
static bool read_string(struct payload_reader *reader, const struct member_path *path,
                        const struct layout_entry *entry, size_t length) {
  struct basic_type basic = basic_type_of(entry->type);
  size_t unit_size = basic.reading == AS_HANDLE ? 1 : basic.size;
  bool is_pointer = basic.reading == AS_HANDLE || is_pointer_entry(entry);
  bool ends_at_zero = !is_pointer && (entry->flags & ENTRY_ARRAY) == ARRAY_ZERO_TERMINATED;
  size_t size = is_pointer ? sizeof(char *) : ends_at_zero ? 0 : length * unit_size;
  const char *units = length <= SIZE_MAX / unit_size ? take_bytes(reader, size) : NULL;
  if (!units || (ends_at_zero && entry->detail))
    return give_up(reader, path);
  if (is_pointer)
    memcpy((void *)&units, units, size);
  if (ends_at_zero || (is_pointer && !length))
    length = is_pointer ? SIZE_MAX : (reader->size - reader->at) / unit_size;

  struct scratch_text text;
  scratch_begin(&text);
  size_t read = scratch_add_units(&text, units, unit_size, length);
  reader->at += ends_at_zero ? read * unit_size : 0;
  if (reader->into.message && (entry->flags & ENTRY_ROLE) == ENTRY_MESSAGE)
    scratch_add(reader->into.message, text.bytes);
  else
    add_member(reader, path, GTAP_PAYLOAD_TEXT, text.bytes);
  scratch_end(&text);
  return true;
}

static bool read_schema(struct payload_reader *reader, const struct member_path *path,
                        const struct payload_layout *schema);

static bool read_enum(struct payload_reader *reader, const struct member_path *path,
                      const struct payload_layout *enumeration) {
  const char *bytes = take_bytes(reader, enumeration->size);
  if (!bytes)
    return give_up(reader, path);
  uint64_t value = bits_at(bytes, enumeration->size);
  for (size_t at = 0; at < enumeration->count; at++) {
    if (memcmp(&enumeration->entries[at].detail, &value, enumeration->size) == 0) {
      add_member(reader, path, GTAP_PAYLOAD_TEXT, enumeration->entries[at].name);
      return true;
    }
  }
  add_number(reader, path, GTAP_PAYLOAD_UNSIGNED, value);
  return true;
}

static bool read_value(struct payload_reader *reader, const struct member_path *path,
                       uint64_t type) {
  struct basic_type basic = basic_type_of(type);
  const struct payload_layout *layout =
      basic.reading ? NULL : registry_find(REGISTERED_LAYOUT, reader->domain, type);
  if (is_exhausted(reader))
    return false;
  if (layout)
    return layout->is_enum ? read_enum(reader, path, layout) : read_schema(reader, path, layout);
  bool is_number = basic.reading && basic.reading != AS_STRING && basic.reading != AS_HANDLE;
  const char *bytes = is_number ? take_bytes(reader, basic.size) : NULL;
  if (!bytes)
    return give_up(reader, path);
  reader->last_number = bits_at(bytes, basic.size);
  add_basic(reader, path, type, reader->last_number);
  return true;
}

static bool read_until_zero(struct payload_reader *reader, const struct member_path *path,
                            uint64_t type) {
  size_t size = basic_type_of(type).size;
  for (size_t index = 0; size; index++) {
    const char *next = take_bytes(reader, size);
    if (!next || !bits_at(next, size))
      return true;
    reader->at -= size;
    if (!read_value(reader, &(struct member_path){path, NULL, index}, type))
      return false;
  }
  return give_up(reader, path);
}

/* `numbers` are the values of the schema's earlier entries. */
static bool read_entry(struct payload_reader *reader, const struct member_path *path,
                       const struct layout_entry *entry, const uint64_t *numbers, size_t known) {
  uint64_t array = entry->flags & ENTRY_ARRAY;
  if (entry->flags & ENTRY_OFFSETS || array > ARRAY_LENGTH_IN_ENTRY ||
      (array == ARRAY_LENGTH_IN_ENTRY && entry->detail >= known))
    return give_up(reader, path);
  size_t length = array == ARRAY_LENGTH_IN_ENTRY ? numbers[entry->detail] : entry->detail;
  enum value_reading reading = basic_type_of(entry->type).reading;
  if (reading == AS_STRING || (reading == AS_HANDLE && !array))
    return read_string(reader, path, entry, length);
  if (entry->flags & ENTRY_POINTER)
    return read_value(reader, path, ENTRY_ADDRESS);
  if (!array)
    return read_value(reader, path, entry->type);
  if (array == ARRAY_ZERO_TERMINATED)
    return read_until_zero(reader, path, entry->type);
  for (size_t index = 0; index < length; index++)
    if (!read_value(reader, &(struct member_path){path, NULL, index}, entry->type))
      return false;
  return true;
}

static size_t alignment_of(struct payload_reader *reader, const struct layout_entry *entry,
                           size_t packing, unsigned depth) {
  size_t alignment = is_pointer_entry(entry) ? sizeof(void *) : basic_type_of(entry->type).size;
  const struct payload_layout *layout =
      alignment || depth == DEEPEST ? NULL
                                    : registry_find(REGISTERED_LAYOUT, reader->domain, entry->type);
  if (layout && layout->is_enum)
    alignment = layout->size;
  else if (layout)
    for (size_t at = 0; at < layout->count && ++reader->steps <= MOST_STEPS; at++) {
      size_t inner = alignment_of(reader, &layout->entries[at], layout->packing, depth + 1);
      alignment = MAX(alignment, inner);
    }
  alignment = MAX(alignment, 1);
  return packing ? MIN(alignment, packing) : alignment;
}

static size_t aligned(size_t offset, size_t alignment) {
  return (offset + alignment - 1) / alignment * alignment;
}

static bool read_schema(struct payload_reader *reader, const struct member_path *path,
                        const struct payload_layout *schema) {
  if (schema->is_union || reader->depth == DEEPEST) {
    give_up(reader, path);
    return schema->size && take_bytes(reader, schema->size);
  }
  uint64_t numbers[REMEMBERED_ENTRIES] = {0};
  size_t base = reader->at;
  size_t largest_alignment = 1;
  bool was_hidden = reader->is_hidden;
  bool goes_on = true;
  size_t known = 0;
  reader->depth++;
  for (size_t at = 0; at < schema->count && !is_exhausted(reader); at++) {
    const struct layout_entry *entry = &schema->entries[at];
    if (!goes_on && !entry->offset)
      continue;
    size_t alignment = alignment_of(reader, entry, schema->packing, 0);
    largest_alignment = MAX(largest_alignment, alignment);
    size_t offset = entry->offset ? entry->offset : aligned(reader->at - base, alignment);
    reader->at = offset <= SIZE_MAX - base ? base + offset : SIZE_MAX;
    reader->is_hidden = was_hidden || entry->flags & ENTRY_HIDDEN;
    /* Python wraps each number in a schema of its own, whose one entry is named after its type. */
    bool is_wrapped = path && schema->count == 1;
    struct member_path named = {path, .name = entry->name ? entry->name : ""};
    goes_on = read_entry(reader, is_wrapped ? path : &named, entry, numbers,
                         MIN(known, REMEMBERED_ENTRIES));
    known += goes_on && known == at;
    if (at < REMEMBERED_ENTRIES)
      numbers[at] = reader->last_number;
  }
  reader->depth--;
  reader->is_hidden = was_hidden;
  reader->at = base + (schema->size ? schema->size : aligned(reader->at - base, largest_alignment));
  return goes_on;
}

static void read_raw(const struct payload_reader *reader) {
  struct scratch_text *text = reader->into.members;
  size_t from = open_member(text, NULL, GTAP_PAYLOAD_TEXT);
  for (size_t at = 0; at < reader->size && !text->is_cut; at++) {
    char digits[3];
    snprintf(digits, sizeof digits, "%02x", (unsigned char)reader->bytes[at]);
    scratch_add(text, digits);
  }
  close_member(text, from);
}

void payloads_decode(const char *domain, const struct nvtx_payload *payloads, size_t count,
                     struct decoded_payloads into) {
  for (size_t at = 0; payloads && at < count; at++) {
    const struct nvtx_payload *payload = &payloads[at];
    struct payload_reader reader = {domain, into, payload->bytes, .size = payload->size};
    if (!payload->bytes || payload->schema == SCHEMA_REFERENCED)
      continue;
    if (payload->schema == SCHEMA_RAW && payload->size != SIZE_MAX)
      read_raw(&reader);
    else if (basic_type_of(payload->schema).reading == AS_STRING)
      read_string(&reader, NULL,
                  &(struct layout_entry){.flags = ARRAY_ZERO_TERMINATED, .type = payload->schema},
                  0);
    else
      read_value(&reader, NULL, payload->schema);
    if (reader.steps > MOST_STEPS)
      give_up(&reader, &(struct member_path){.name = "..."});
  }
}
