#include "merge/read/columns.h"

#include "format/encode.h"

/* A record's columns. A number has two, for its first byte and the rest. A value has four. */
enum { SLOT_MASK = 0, SLOT_STEP = 2, SLOT_DURATION = 4, SLOT_VALUES = 6, SLOTS_OF_VALUE = 4 };
enum { SLOTS_OF_TYPE = 139, TYPE_COLUMN = 0, LONGEST_HEAD = 40 };

/* What the records so far say about the next one's times. */
struct forecast {
  uint64_t start;
  uint64_t duration;
  struct numbers submissions;
  size_t first_open;
  uint64_t completed_start;
  uint64_t completed_end;
};

static size_t column_of(uint64_t type, size_t slot) {
  return (type * SLOTS_OF_TYPE + slot) % COLUMN_COUNT;
}

static size_t value_column(uint64_t type, uint64_t mask, size_t byte) {
  size_t field = (size_t)__builtin_ctzll(mask);
  return column_of(type, SLOT_VALUES + SLOTS_OF_VALUE * field + MIN(byte, SLOTS_OF_VALUE - 1));
}

static size_t bytes_after(uint8_t code) {
  return code < CODE_BYTES ? 0 : (code & 7U) + 1;
}

static uint8_t *write_head(uint8_t *out, const struct record_head *head) {
  out = encode_varint(out, head->type);
  if (head->padded)
    out = encode_padded_pair(out, (uint32_t)head->step, (uint32_t)head->duration);
  else
    out = encode_varint(encode_varint(out, head->step), head->duration);
  return encode_varint(out, head->mask);
}

static uint64_t less(uint64_t value, uint64_t expected) {
  return gtap_from_signed((int64_t)(value - expected));
}

static uint64_t plus(uint64_t expected, uint64_t difference) {
  return expected + (uint64_t)gtap_to_signed(difference);
}

static uint64_t next_to_complete(const struct forecast *forecast) {
  return forecast->first_open < forecast->submissions.count
             ? forecast->submissions.items[forecast->first_open]
             : forecast->completed_start;
}

ALWAYS_INLINE void learn(struct forecast *forecast, const struct record_head *head) {
  forecast->start = plus(forecast->start, head->step);
  forecast->duration = head->duration;
  if (head->type == GTAP_COMMAND)
    APPEND(forecast->submissions, forecast->start);
  if (head->type != GTAP_COMPLETION)
    return;
  forecast->completed_start = forecast->start;
  forecast->completed_end = forecast->start + head->duration;
  while (forecast->first_open < forecast->submissions.count &&
         (int64_t)(next_to_complete(forecast) - forecast->start) <= 0)
    forecast->first_open++;
}

static struct record_head as_stored(const struct forecast *forecast, struct record_head head) {
  uint64_t start = plus(forecast->start, head.step);
  if (head.type == GTAP_COMMAND)
    head.duration = less(head.duration, forecast->duration);
  if (head.type == GTAP_COMPLETION) {
    head.step = less(start, next_to_complete(forecast));
    head.duration = less(start + head.duration, forecast->completed_end);
  }
  return head;
}

static struct record_head as_recorded(const struct forecast *forecast, struct record_head head) {
  if (head.type == GTAP_COMMAND)
    head.duration = plus(forecast->duration, head.duration);
  if (head.type == GTAP_COMPLETION) {
    uint64_t start = plus(next_to_complete(forecast), head.step);
    head.step = less(start, forecast->start);
    head.duration = plus(forecast->completed_end, head.duration) - start;
  }
  return head;
}

ALWAYS_INLINE void put(struct columns *columns, size_t column, uint8_t byte) {
  APPEND(columns->each[column], byte);
}

ALWAYS_INLINE void put_number(struct columns *columns, size_t column, uint64_t number) {
  for (size_t next = (column + 1) % COLUMN_COUNT; number >= 0x80; number >>= 7, column = next)
    put(columns, column, (uint8_t)(number | 0x80));
  put(columns, column, (uint8_t)number);
}

static bool read_head(const uint8_t **at, struct record_head *head) {
  const uint8_t *start = *at;
  *head = decode_head(at);
  uint8_t again[LONGEST_HEAD];
  return (head->type | head->mask) <= UINT32_MAX &&
         write_head(again, head) - again == *at - start &&
         memcmp(again, start, (size_t)(*at - start)) == 0;
}

/* Returns where they end, or NULL. */
static const uint8_t *split_values(struct columns *columns, const struct record_head *head,
                                   const uint8_t *at, const uint8_t *end) {
  for (uint64_t mask = head->mask; mask; mask &= mask - 1) {
    uint64_t length = 1 + bytes_after(*at);
    if (*at >= CODE_TEXT) {
      const uint8_t *text = at + 1;
      length = decode_varint(&text);
      if (length > CODEC_MAX_TEXT || text - at > 1 + 3)
        return NULL;
      length += (uint64_t)(text - at);
    }
    if (at > end || length > (size_t)(end - at))
      return NULL;
    for (size_t byte = 0; byte < length; byte++)
      put(columns, value_column(head->type, mask, byte), *at++);
  }
  return at;
}

static size_t list_lengths(struct columns *columns) {
  size_t total = 0;
  columns->lengths.items =
      array_reserve(columns->lengths.items, &columns->lengths.capacity, 5 * COLUMN_COUNT, 1);
  uint8_t *out = columns->lengths.items;
  for (size_t column = 0; column < COLUMN_COUNT; column++) {
    out = encode_varint(out, columns->each[column].count);
    total += columns->each[column].count;
  }
  return total + (columns->lengths.count = (size_t)(out - columns->lengths.items));
}

bool columns_split(struct columns *columns, const uint8_t *records, size_t length) {
  const uint8_t *at = records;
  const uint8_t *end = records + length;
  struct forecast forecast = {0};
  for (size_t column = 0; column < COLUMN_COUNT; column++)
    columns->each[column].count = 0;
  for (struct record_head head; at && at < end; learn(&forecast, &head)) {
    bool restorable = read_head(&at, &head);
    struct record_head stored = as_stored(&forecast, head);
    put_number(columns, TYPE_COLUMN, 2 * head.type + head.padded);
    put_number(columns, column_of(head.type, SLOT_MASK), head.mask);
    put_number(columns, column_of(head.type, SLOT_STEP), stored.step);
    put_number(columns, column_of(head.type, SLOT_DURATION), stored.duration);
    at = restorable ? split_values(columns, &head, at, end) : NULL;
  }
  free(forecast.submissions.items);
  return at == end && list_lengths(columns) <= columns_bound(length);
}

void columns_free(struct columns *columns) {
  free(columns->lengths.items);
  for (size_t column = 0; column < COLUMN_COUNT; column++)
    free(columns->each[column].items);
}

/* A column that is too short runs into the next, and at the end into zeros. */
struct cursors {
  const uint8_t *at[COLUMN_COUNT];
  const uint8_t *end;
};

ALWAYS_INLINE uint8_t take(struct cursors *cursors, size_t column) {
  return cursors->at[column] < cursors->end ? *cursors->at[column]++ : 0;
}

ALWAYS_INLINE uint64_t take_number(struct cursors *cursors, size_t column) {
  uint8_t byte = take(cursors, column);
  uint64_t number = byte & 0x7f;
  for (unsigned shift = 7; byte >= 0x80 && shift < 64; shift += 7) {
    byte = take(cursors, (column + 1) % COLUMN_COUNT);
    number |= (uint64_t)(byte & 0x7f) << shift;
  }
  return number;
}

static bool find_columns(struct cursors *cursors, const uint8_t *at, const uint8_t *end) {
  uint64_t starts[COLUMN_COUNT + 1] = {0};
  for (size_t column = 0; column < COLUMN_COUNT; column++) {
    uint64_t length = decode_varint(&at);
    if (at > end || length > UINT32_MAX)
      return false;
    starts[column + 1] = starts[column] + length;
  }
  if (starts[COLUMN_COUNT] != (size_t)(end - at))
    return false;
  for (size_t column = 0; column < COLUMN_COUNT; column++)
    cursors->at[column] = at + starts[column];
  cursors->end = end;
  return true;
}

/* Returns where they end, or NULL. */
static uint8_t *join_values(struct cursors *cursors, const struct record_head *head, uint8_t *out,
                            const uint8_t *end) {
  for (uint64_t mask = head->mask; mask; mask &= mask - 1) {
    uint8_t code = *out++ = take(cursors, value_column(head->type, mask, 0));
    size_t byte = 1;
    size_t length = code < CODE_TEXT ? bytes_after(code) : 0;
    for (bool more = code >= CODE_TEXT; more && byte <= 3; byte++) {
      *out = take(cursors, value_column(head->type, mask, byte));
      length |= (size_t)(*out & 0x7f) << 7 * (byte - 1);
      more = *out++ >= 0x80;
    }
    if (out > end || length > (size_t)(end - out))
      return NULL;
    for (; length; length--)
      *out++ = take(cursors, value_column(head->type, mask, byte++));
  }
  return out;
}

bool columns_join(const uint8_t *stored, size_t stored_length, uint8_t *records, size_t length) {
  struct cursors cursors;
  struct forecast forecast = {0};
  const uint8_t *end = records + length;
  uint8_t *out = find_columns(&cursors, stored, stored + stored_length) ? records : NULL;
  while (out && out < end) {
    uint64_t type = take_number(&cursors, TYPE_COLUMN);
    struct record_head head = {.type = type / 2, .padded = type % 2};
    head.mask = take_number(&cursors, column_of(head.type, SLOT_MASK));
    head.step = take_number(&cursors, column_of(head.type, SLOT_STEP));
    head.duration = take_number(&cursors, column_of(head.type, SLOT_DURATION));
    head = as_recorded(&forecast, head);
    learn(&forecast, &head);
    out = join_values(&cursors, &head, write_head(out, &head), end);
  }
  free(forecast.submissions.items);
  return out == end;
}
