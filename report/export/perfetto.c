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
enum { SAMPLE_UNIT = 3, UNIT_BYTES = 3 };
enum {
  EVENT_CATEGORY = 3,
  EVENT_DETAIL = 4,
  EVENT_TYPE = 9,
  EVENT_NAME = 10,
  EVENT_TRACK = 11,
  EVENT_SAMPLE = 30,
  EVENT_FLOW_OUT = 47,
  EVENT_FLOW_IN = 48
};
enum event_type { TYPE_BEGIN = 1, TYPE_END, TYPE_INSTANT, TYPE_SAMPLE };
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

enum { LONGEST_VARINT = 10, MOST_INTERNED_BYTES = 16 << 20, BYTES_TO_INTERN_ONE = 128 };

struct interned {
  struct interned_key {
    const char *text;
    uint64_t role;
  } key;
  uint64_t id;
};

struct perfetto {
  FILE *out;
  struct text packet;
  struct text new_texts; /* that this packet is the first to use */
  struct index texts;
  struct index interned;
  size_t interned_bytes;
  bool has_packets;
  struct text repaired;
};

static uint8_t *room(struct text *message, size_t size) {
  if (message->length + size > message->capacity)
    message->bytes = array_reserve(message->bytes, &message->capacity, message->length + size, 1);
  return (uint8_t *)message->bytes + message->length;
}

static void put_varint(struct text *message, uint64_t number) {
  uint8_t *at = room(message, LONGEST_VARINT);
  message->length += (size_t)(encode_varint(at, number) - at);
}

static void put_number(struct text *message, unsigned field, uint64_t number) {
  put_varint(message, field << 3 | WIRE_VARINT);
  put_varint(message, number);
}

static void put_fixed(struct text *message, unsigned field, uint64_t bits) {
  put_varint(message, field << 3 | WIRE_FIXED64);
  text_add_bytes(message, (const char *)&bits, sizeof bits);
}

static void put_bytes(struct text *message, unsigned field, const char *bytes, size_t length) {
  put_varint(message, field << 3 | WIRE_BYTES);
  put_varint(message, length);
  text_add_bytes(message, bytes, length);
}

static void put_text(struct perfetto *perfetto, struct text *message, unsigned field,
                     const char *text) {
  text = as_utf8(text, &perfetto->repaired);
  put_bytes(message, field, text, strlen(text));
}

/* Returns where its content starts, after one byte for the length. */
static size_t open_nested(struct text *message, unsigned field) {
  put_varint(message, field << 3 | WIRE_BYTES);
  put_varint(message, 0);
  return message->length;
}

static void close_nested(struct text *message, size_t start) {
  uint8_t digits[LONGEST_VARINT];
  size_t length = message->length - start;
  size_t extra = (size_t)(encode_varint(digits, length) - digits) - 1;
  if (extra) {
    room(message, extra);
    memmove(message->bytes + start + extra, message->bytes + start, length);
    message->length += extra;
  }
  memcpy(message->bytes + start - 1, digits, extra + 1);
}

static uint64_t id_of(struct perfetto *perfetto, enum text_role role, const char *text) {
  struct interned_key key = {intern(&perfetto->texts, text), role};
  struct interned *known = index_entry(&perfetto->interned, &key, sizeof key, sizeof *known);
  if (!known->id) {
    size_t entry = open_nested(&perfetto->new_texts, role);
    known->id = perfetto->interned.entries.count;
    put_number(&perfetto->new_texts, INTERNED_ID, known->id);
    put_text(perfetto, &perfetto->new_texts, INTERNED_TEXT, text);
    close_nested(&perfetto->new_texts, entry);
    perfetto->interned_bytes += strlen(text) + BYTES_TO_INTERN_ONE;
  }
  return known->id;
}

static void forget_texts(struct perfetto *perfetto) {
  index_free(&perfetto->texts);
  index_free(&perfetto->interned);
  perfetto->interned_bytes = 0;
}

static size_t open_packet(struct perfetto *perfetto, bool uses_texts) {
  bool afresh = !perfetto->has_packets || perfetto->interned_bytes > MOST_INTERNED_BYTES;
  unsigned flags = (afresh ? FLAG_FORGETS_INTERNED : 0U) | (uses_texts ? FLAG_USES_INTERNED : 0U);
  if (afresh)
    forget_texts(perfetto);
  perfetto->has_packets = true;
  perfetto->packet.length = perfetto->new_texts.length = 0;
  size_t start = open_nested(&perfetto->packet, TRACE_PACKET);
  put_number(&perfetto->packet, PACKET_SEQUENCE, 1);
  if (flags)
    put_number(&perfetto->packet, PACKET_FLAGS, flags);
  return start;
}

static void close_packet(struct perfetto *perfetto, size_t start) {
  struct text *packet = &perfetto->packet;
  if (perfetto->new_texts.length)
    put_bytes(packet, PACKET_INTERNED, perfetto->new_texts.bytes, perfetto->new_texts.length);
  close_nested(packet, start);
  fwrite_unlocked(packet->bytes, 1, packet->length, perfetto->out);
}

/* Lanes keep one name, so that Perfetto draws them as one track. */
static void describe(void *context, const struct track *track, const char *name, size_t number) {
  (void)number;
  struct perfetto *perfetto = context;
  struct text *message = &perfetto->packet;
  size_t packet = open_packet(perfetto, false);
  size_t descriptor = open_nested(message, PACKET_DESCRIPTOR);
  bool is_thread = track->kind == TRACK_THREAD;
  put_number(message, DESCRIPTOR_UUID, track->id);
  if (is_thread || track->kind == TRACK_PROCESS) {
    size_t owner = open_nested(message, is_thread ? DESCRIPTOR_THREAD : DESCRIPTOR_PROCESS);
    put_number(message, OWNER_PID, track->pid);
    if (is_thread)
      put_number(message, OWNER_TID, track->tid);
    put_text(perfetto, message, is_thread ? OWNER_THREAD_NAME : OWNER_PROCESS_NAME, name);
    close_nested(message, owner);
  } else {
    put_number(message, DESCRIPTOR_PARENT, track->process_track);
    put_text(perfetto, message, DESCRIPTOR_NAME, name);
  }
  if (track->kind == TRACK_COUNTER) {
    size_t counter = open_nested(message, DESCRIPTOR_COUNTER);
    put_number(message, SAMPLE_UNIT, UNIT_BYTES);
    close_nested(message, counter);
  }
  close_nested(message, descriptor);
  close_packet(perfetto, packet);
}

static void put_value(struct perfetto *perfetto, const struct value *value) {
  static const unsigned fields[] = {[VALUE_UNSIGNED] = DETAIL_UNSIGNED,
                                    [VALUE_SIGNED] = DETAIL_SIGNED,
                                    [VALUE_BOOL] = DETAIL_BOOL,
                                    [VALUE_HEX] = DETAIL_POINTER};
  if (value->type == VALUE_REAL)
    put_fixed(&perfetto->packet, DETAIL_REAL, value->number);
  else if (value->type >= VALUE_TEXT)
    put_number(&perfetto->packet, DETAIL_TEXT, id_of(perfetto, AS_DETAIL_TEXT, value->text));
  else if (value->type != VALUE_UNKNOWN)
    put_number(&perfetto->packet, fields[value->type], value->number);
}

static void put_detail(struct perfetto *perfetto, const struct member *member) {
  struct text *message = &perfetto->packet;
  size_t detail = open_nested(message, EVENT_DETAIL);
  put_number(message, DETAIL_NAME, id_of(perfetto, AS_DETAIL_NAME, member->name));
  for (size_t at = 0; at < member->count; at++) {
    size_t item = member->is_list ? open_nested(message, DETAIL_ITEM) : 0;
    put_value(perfetto, &member->values[at]);
    if (member->is_list)
      close_nested(message, item);
  }
  close_nested(message, detail);
}

static size_t open_event(struct text *message, enum event_type type, const struct track *track,
                         int64_t time) {
  put_number(message, PACKET_TIMESTAMP, (uint64_t)time);
  size_t event = open_nested(message, PACKET_EVENT);
  put_number(message, EVENT_TYPE, type);
  put_number(message, EVENT_TRACK, track->id);
  return event;
}

static void begin(void *context, const struct trace_slice *slice) {
  struct perfetto *perfetto = context;
  struct text *message = &perfetto->packet;
  size_t packet = open_packet(perfetto, true);
  size_t event = open_event(message, slice->is_instant ? TYPE_INSTANT : TYPE_BEGIN, slice->track,
                            slice->start);
  put_number(message, EVENT_CATEGORY, id_of(perfetto, AS_CATEGORY, slice->category));
  put_number(message, EVENT_NAME, id_of(perfetto, AS_NAME, slice->name));
  for (size_t at = 0; at < slice->detail_count; at++)
    put_detail(perfetto, &slice->details[at]);
  FOR_EACH (flow, slice->flows_out)
    put_fixed(message, EVENT_FLOW_OUT, *flow);
  if (slice->flow_in)
    put_fixed(message, EVENT_FLOW_IN, slice->flow_in);
  close_nested(message, event);
  close_packet(perfetto, packet);
}

static void end(void *context, const struct track *track, int64_t time) {
  struct perfetto *perfetto = context;
  size_t packet = open_packet(perfetto, false);
  size_t event = open_event(&perfetto->packet, TYPE_END, track, time);
  close_nested(&perfetto->packet, event);
  close_packet(perfetto, packet);
}

static void sample(void *context, const struct track *track, const char *name, int64_t time,
                   uint64_t bytes) {
  (void)name;
  struct perfetto *perfetto = context;
  size_t packet = open_packet(perfetto, false);
  size_t event = open_event(&perfetto->packet, TYPE_SAMPLE, track, time);
  put_number(&perfetto->packet, EVENT_SAMPLE, bytes);
  close_nested(&perfetto->packet, event);
  close_packet(perfetto, packet);
}

void write_perfetto(const struct export_target *target, struct profile *profile) {
  struct perfetto perfetto = {.out = target->out};
  /* Readers refuse an empty file. */
  close_packet(&perfetto, open_packet(&perfetto, false));
  write_trace(target, profile, &(struct trace_writer){&perfetto, describe, begin, end, sample});
  forget_texts(&perfetto);
  free(perfetto.packet.bytes);
  free(perfetto.new_texts.bytes);
  free(perfetto.repaired.bytes);
}
