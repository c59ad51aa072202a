/* Perfetto's protobuf trace. The numbers are those of its protos/perfetto/trace. A library would
 * need them compiled in, for an encoding that takes a page. */
#include "format/encode.h"
#include "report/export/trace.h"

enum wire_type { WIRE_VARINT, WIRE_FIXED64, WIRE_BYTES };
enum { TRACE_PACKET = 1 };
enum {
  PACKET_TIMESTAMP = 8,
  PACKET_SEQUENCE = 10,
  PACKET_EVENT = 11,
  PACKET_INTERNED = 12,
  PACKET_FLAGS = 13,
  PACKET_DESCRIPTOR = 60
};
enum { FLAG_FORGETS_INTERNED = 1, FLAG_USES_INTERNED = 2 };
enum {
  DESCRIPTOR_UUID = 1,
  DESCRIPTOR_NAME = 2,
  DESCRIPTOR_PROCESS = 3,
  DESCRIPTOR_THREAD = 4,
  DESCRIPTOR_PARENT = 5,
  DESCRIPTOR_COUNTER = 8
};
enum { OWNER_PID = 1, OWNER_TID = 2, OWNER_THREAD_NAME = 5, OWNER_PROCESS_NAME = 6 };
enum { SAMPLE_UNIT = 3, UNIT_BYTES = 3, SAMPLE_UNIT_NAME = 6 };
enum {
  TRACK_EVENT_CATEGORY = 3,
  TRACK_EVENT_DETAIL = 4,
  TRACK_EVENT_TYPE = 9,
  TRACK_EVENT_NAME = 10,
  TRACK_EVENT_TRACK = 11,
  TRACK_EVENT_SAMPLE = 30,
  TRACK_EVENT_FLOW_OUT = 47,
  TRACK_EVENT_FLOW_IN = 48
};
enum slice_phase { PHASE_BEGIN = 1, PHASE_END, PHASE_INSTANT, PHASE_SAMPLE };
enum {
  DETAIL_NAME = 1,
  DETAIL_BOOL = 2,
  DETAIL_UNSIGNED = 3,
  DETAIL_SIGNED = 4,
  DETAIL_REAL = 5,
  DETAIL_POINTER = 7,
  DETAIL_ITEM = 12,
  DETAIL_TEXT = 17
};
enum text_role { AS_CATEGORY = 1, AS_NAME = 2, AS_DETAIL_NAME = 3, AS_DETAIL_TEXT = 29 };
enum { INTERNED_ID = 1, INTERNED_TEXT = 2 };

enum {
  LONGEST_FIELD = 12, /* a tag and a number */
  FIELDS_ROUND_AN_EVENT = 16,
  MOST_INTERNED_BYTES = 16 << 20,
  BYTES_TO_INTERN_ONE = 128,
  RECENT_TEXTS = 1024,
  BYTES_IN_A_WRITE = 256 << 10,
};

struct interned {
  struct interned_key {
    const char *text;
    uint64_t role;
  } key;
  uint64_t id;
};

struct protobuf {
  uint8_t *items;
  size_t count;
  size_t capacity;
};

struct perfetto {
  FILE *out;
  struct protobuf packets;   /* that have not been written yet */
  struct protobuf new_texts; /* that the last of them is the first to use */
  struct index texts;
  struct index interned;
  const struct interned *recent[RECENT_TEXTS]; /* by the address at which the text was given */
  size_t interned_bytes;
  bool has_packets;
  struct text repaired;
};

/* Returns the message's end, with room after it. The put_ functions return the next place. */
static uint8_t *room(struct protobuf *message, size_t size) {
  if (message->count + size > message->capacity)
    message->items = array_reserve(message->items, &message->capacity, message->count + size, 1);
  return message->items + message->count;
}

ALWAYS_INLINE uint8_t *put_number(uint8_t *at, unsigned field, uint64_t number) {
  return encode_varint(encode_varint(at, field << 3 | WIRE_VARINT), number);
}

ALWAYS_INLINE uint8_t *put_fixed(uint8_t *at, unsigned field, uint64_t bits) {
  at = encode_varint(at, field << 3 | WIRE_FIXED64);
  memcpy(at, &bits, sizeof bits);
  return at + sizeof bits;
}

static uint8_t *put_bytes(uint8_t *at, unsigned field, const void *bytes, size_t length) {
  at = encode_varint(encode_varint(at, field << 3 | WIRE_BYTES), length);
  memcpy(at, bytes, length);
  return at + length;
}

/* Returns where its content starts, after one byte for the length. */
ALWAYS_INLINE uint8_t *open_nested(uint8_t *at, unsigned field) {
  return encode_varint(at, field << 3 | WIRE_BYTES) + 1;
}

ALWAYS_INLINE uint8_t *close_nested(uint8_t *content, uint8_t *end) {
  size_t length = (size_t)(end - content);
  size_t more_digits = (size_t)(63 - __builtin_clzll(length | 1)) / 7;
  if (more_digits)
    memmove(content + more_digits, content, length);
  encode_varint(content - 1, length);
  return end + more_digits;
}

static const struct interned *intern_text(struct perfetto *perfetto, enum text_role role,
                                          const char *text) {
  struct interned_key key = {intern(&perfetto->texts, text), role};
  struct interned *known = index_entry(&perfetto->interned, &key, sizeof key, sizeof *known);
  if (known->id)
    return known;
  known->id = perfetto->interned.entries.count;
  const char *valid = as_utf8(text, &perfetto->repaired);
  uint8_t *entry =
      open_nested(room(&perfetto->new_texts, strlen(valid) + 3 * (size_t)LONGEST_FIELD), role);
  uint8_t *at = put_number(entry, INTERNED_ID, known->id);
  at = close_nested(entry, put_bytes(at, INTERNED_TEXT, valid, strlen(valid)));
  perfetto->new_texts.count = (size_t)(at - perfetto->new_texts.items);
  perfetto->interned_bytes += strlen(text) + BYTES_TO_INTERN_ONE;
  return known;
}

/* Most texts come again at one address. Some addresses are buffers, so the text is compared too. */
ALWAYS_INLINE uint64_t id_of(struct perfetto *perfetto, enum text_role role, const char *text) {
  const struct interned **recent =
      &perfetto->recent[(((uintptr_t)text + role) * 0x9e3779b97f4a7c15U >> 40) % RECENT_TEXTS];
  if (UNLIKELY(!*recent || (*recent)->key.role != role || strcmp((*recent)->key.text, text) != 0))
    *recent = intern_text(perfetto, role, text);
  return (*recent)->id;
}

static void forget_texts(struct perfetto *perfetto) {
  index_free(&perfetto->texts);
  index_free(&perfetto->interned);
  memset(perfetto->recent, 0, sizeof perfetto->recent);
  perfetto->interned_bytes = 0;
}

struct trace_packet {
  uint8_t *content;
  uint8_t *end;
};

/* It has room for an event's own fields, and for `more` bytes. */
ALWAYS_INLINE struct trace_packet open_packet(struct perfetto *perfetto, bool uses_texts,
                                              size_t more) {
  bool afresh = !perfetto->has_packets || perfetto->interned_bytes > MOST_INTERNED_BYTES;
  unsigned flags = (afresh ? FLAG_FORGETS_INTERNED : 0U) | (uses_texts ? FLAG_USES_INTERNED : 0U);
  if (afresh)
    forget_texts(perfetto);
  perfetto->has_packets = true;
  size_t size = (size_t)FIELDS_ROUND_AN_EVENT * LONGEST_FIELD + more;
  uint8_t *content = open_nested(room(&perfetto->packets, size), TRACE_PACKET);
  uint8_t *at = put_number(content, PACKET_SEQUENCE, 1);
  return (struct trace_packet){content, flags ? put_number(at, PACKET_FLAGS, flags) : at};
}

static struct trace_packet add_new_texts(struct perfetto *perfetto, struct trace_packet packet) {
  struct protobuf *packets = &perfetto->packets;
  struct protobuf *texts = &perfetto->new_texts;
  size_t content = (size_t)(packet.content - packets->items);
  packets->count = (size_t)(packet.end - packets->items);
  uint8_t *at = room(packets, texts->count + 2 * (size_t)LONGEST_FIELD);
  at = put_bytes(at, PACKET_INTERNED, texts->items, texts->count);
  texts->count = 0;
  return (struct trace_packet){packets->items + content, at};
}

static void write_packets(struct perfetto *perfetto) {
  fwrite(perfetto->packets.items, 1, perfetto->packets.count, perfetto->out);
  perfetto->packets.count = 0;
}

ALWAYS_INLINE void close_packet(struct perfetto *perfetto, struct trace_packet packet) {
  if (UNLIKELY(perfetto->new_texts.count))
    packet = add_new_texts(perfetto, packet);
  uint8_t *end = close_nested(packet.content, packet.end);
  perfetto->packets.count = (size_t)(end - perfetto->packets.items);
  if (perfetto->packets.count >= BYTES_IN_A_WRITE)
    write_packets(perfetto);
}

/* Lanes keep one name, so that Perfetto draws them as one track. */
static void describe(void *context, const struct track *track, const char *name, size_t number) {
  (void)number;
  struct perfetto *perfetto = context;
  name = as_utf8(name, &perfetto->repaired);
  struct trace_packet packet = open_packet(perfetto, false, strlen(name));
  uint8_t *descriptor = open_nested(packet.end, PACKET_DESCRIPTOR);
  uint8_t *at = put_number(descriptor, DESCRIPTOR_UUID, track->id);
  bool is_thread = track->kind == TRACK_THREAD;
  if (is_thread || track->kind == TRACK_PROCESS) {
    uint8_t *owner = open_nested(at, is_thread ? DESCRIPTOR_THREAD : DESCRIPTOR_PROCESS);
    at = put_number(owner, OWNER_PID, track->pid);
    if (is_thread)
      at = put_number(at, OWNER_TID, track->tid);
    at = put_bytes(at, is_thread ? OWNER_THREAD_NAME : OWNER_PROCESS_NAME, name, strlen(name));
    at = close_nested(owner, at);
  } else {
    at = put_number(at, DESCRIPTOR_PARENT, track->process_track);
    at = put_bytes(at, DESCRIPTOR_NAME, name, strlen(name));
  }
  if (track->kind == TRACK_COUNTER) {
    uint8_t *counter = open_nested(at, DESCRIPTOR_COUNTER);
    at = track->unit ? put_bytes(counter, SAMPLE_UNIT_NAME, track->unit, strlen(track->unit))
                     : put_number(counter, SAMPLE_UNIT, UNIT_BYTES);
    at = close_nested(counter, at);
  }
  packet.end = close_nested(descriptor, at);
  close_packet(perfetto, packet);
}

ALWAYS_INLINE uint8_t *put_value(struct perfetto *perfetto, uint8_t *at,
                                 const struct value *value) {
  static const unsigned fields[] = {[VALUE_UNSIGNED] = DETAIL_UNSIGNED,
                                    [VALUE_SIGNED] = DETAIL_SIGNED,
                                    [VALUE_BOOL] = DETAIL_BOOL,
                                    [VALUE_HEX] = DETAIL_POINTER};
  if (value->type >= VALUE_TEXT)
    return put_number(at, DETAIL_TEXT, id_of(perfetto, AS_DETAIL_TEXT, value->text));
  if (value->type == VALUE_REAL)
    return put_fixed(at, DETAIL_REAL, value->number);
  return value_is_known(value) ? put_number(at, fields[value->type], value->number) : at;
}

static uint8_t *put_detail(struct perfetto *perfetto, uint8_t *at, const struct member *member) {
  uint8_t *detail = open_nested(at, TRACK_EVENT_DETAIL);
  at = put_number(detail, DETAIL_NAME, id_of(perfetto, AS_DETAIL_NAME, member->name));
  if (!member->is_list)
    return close_nested(detail, put_value(perfetto, at, member->values));
  for (size_t place = 0; place < member->count; place++) {
    uint8_t *item = open_nested(at, DETAIL_ITEM);
    at = close_nested(item, put_value(perfetto, item, &member->values[place]));
  }
  return close_nested(detail, at);
}

/* Returns the event's content, and moves the packet's end on. */
ALWAYS_INLINE uint8_t *open_event(struct trace_packet *packet, enum slice_phase type,
                                  const struct track *track, int64_t time) {
  uint8_t *at = put_number(packet->end, PACKET_TIMESTAMP, (uint64_t)time);
  uint8_t *event = open_nested(at, PACKET_EVENT);
  packet->end = put_number(put_number(event, TRACK_EVENT_TYPE, type), TRACK_EVENT_TRACK, track->id);
  return event;
}

static void begin(void *context, const struct trace_slice *slice) {
  struct perfetto *perfetto = context;
  size_t fields = slice->flows_out.count;
  /* A list's items are nested, and so take two fields each. */
  for (size_t place = 0; place < slice->detail_count; place++)
    fields += 2 + 2 * slice->details[place].count;
  struct trace_packet packet = open_packet(perfetto, true, fields * LONGEST_FIELD);
  uint8_t *event = open_event(&packet, slice->is_instant ? PHASE_INSTANT : PHASE_BEGIN,
                              slice->track, slice->start);
  uint8_t *at =
      put_number(packet.end, TRACK_EVENT_CATEGORY, id_of(perfetto, AS_CATEGORY, slice->category));
  at = put_number(at, TRACK_EVENT_NAME, id_of(perfetto, AS_NAME, slice->name));
  for (size_t place = 0; place < slice->detail_count; place++)
    at = put_detail(perfetto, at, &slice->details[place]);
  FOR_EACH (flow, slice->flows_out)
    at = put_fixed(at, TRACK_EVENT_FLOW_OUT, *flow);
  if (slice->flow_in)
    at = put_fixed(at, TRACK_EVENT_FLOW_IN, slice->flow_in);
  packet.end = close_nested(event, at);
  close_packet(perfetto, packet);
}

static void end(void *perfetto, const struct track *track, int64_t time) {
  struct trace_packet packet = open_packet(perfetto, false, 0);
  uint8_t *event = open_event(&packet, PHASE_END, track, time);
  packet.end = close_nested(event, packet.end);
  close_packet(perfetto, packet);
}

static void sample(void *perfetto, const struct track *track, const char *name, int64_t time,
                   uint64_t level) {
  (void)name;
  struct trace_packet packet = open_packet(perfetto, false, 0);
  uint8_t *event = open_event(&packet, PHASE_SAMPLE, track, time);
  packet.end = close_nested(event, put_number(packet.end, TRACK_EVENT_SAMPLE, level));
  close_packet(perfetto, packet);
}

void write_perfetto(const struct export_job *job) {
  struct perfetto perfetto = {.out = job->out};
  /* Readers refuse an empty file. */
  close_packet(&perfetto, open_packet(&perfetto, false, 0));
  write_trace(job, &(struct trace_writer){.context = &perfetto,
                                          .describe = describe,
                                          .begin = begin,
                                          .end = end,
                                          .sample = sample});
  write_packets(&perfetto);
  forget_texts(&perfetto);
  free(perfetto.packets.items);
  free(perfetto.new_texts.items);
  free(perfetto.repaired.bytes);
}
