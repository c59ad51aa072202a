/* One argument or cell, before an output format spells it. A zeroed one is absent. */
#pragma once

#include "format/records.h"
#include "report/json.h"

enum value_type {
  VALUE_ABSENT, /* it does not apply */
  VALUE_UNKNOWN,
  VALUE_UNSIGNED,
  VALUE_SIGNED,
  VALUE_REAL,
  VALUE_BOOL,
  VALUE_HEX,
  VALUE_SIZES,
  VALUE_TEXT,
  VALUE_SYMBOL /* the name of a constant */
};

struct value {
  enum value_type type;
  bool is_exact; /* a real that is spelt with all the digits that tell it from its neighbours */
  union {
    uint64_t number;
    int64_t signed_number;
    double real;
    const char *text;
    const uint64_t *sizes; /* three; the first is known */
  };
};

enum { SPELLING_SIZE = 64 };

/* A named value, or a list of them. */
struct member {
  const char *name;
  bool is_list;
  const struct value *values;
  size_t count;
};

static inline bool value_is_known(const struct value *value) {
  return value->type > VALUE_UNKNOWN;
}

static inline struct value bool_value(bool truth) {
  return (struct value){VALUE_BOOL, .number = truth};
}

static inline struct value sizes_value(const uint64_t sizes[3]) {
  return (struct value){sizes[0] == GTAP_UNKNOWN ? VALUE_UNKNOWN : VALUE_SIZES, .sizes = sizes};
}

static inline struct value number_value(enum value_type type, uint64_t number) {
  return (struct value){number == GTAP_UNKNOWN ? VALUE_UNKNOWN : type, .number = number};
}

static inline struct value unsigned_value(uint64_t number) {
  return number_value(VALUE_UNSIGNED, number);
}

static inline struct value signed_value(int64_t number) {
  return (struct value){VALUE_SIGNED, .signed_number = number};
}

static inline struct value text_value(const char *text) {
  return (struct value){text ? VALUE_TEXT : VALUE_UNKNOWN, .text = text};
}

/* A new string, or NULL, that `owner` takes over. */
struct value owned_value(struct strings *owner, char *text);

/* The value's own text, or one in `buffer`. Empty if it is unknown. */
const char *value_spelling(const struct value *value, char buffer[SPELLING_SIZE]);

/* Hexadecimal values are strings, since JSON readers round large numbers. */
void json_value(struct json *json, const char *key, const struct value *value);
void json_member(struct json *json, const struct member *member);
void json_members(struct json *json, const char *key, const struct member *members, size_t count);

/* `text` itself if it is UTF-8; else a copy in `buffer`, with U+FFFD for each stray byte. */
const char *as_utf8(const char *text, struct text *buffer);

/* `number` over ten to the `decimals`, which are at most 9, with all of them. */
void write_fixed_point(FILE *out, int64_t number, size_t decimals);

/* Such text needs no escaping for a terminal. */
static inline bool is_plain_ascii(const char *text) {
  while (*text >= ' ' && *text <= '~')
    text++;
  return !*text;
}
