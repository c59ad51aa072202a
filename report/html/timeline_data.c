#include "report/html/timeline_data.h"

#include "report/json.h"
#include "support/short_names.h"

#include <string.h>

/* A number is digits of base 32, lowest first, in half the room that decimal JSON would take.
 * All but its last come from the second half of this alphabet. */
static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
enum { BASE = 32 };

static void add_number(struct text *text, uint64_t number) {
  for (; number >= BASE; number /= BASE)
    text_add_bytes(text, &alphabet[BASE + number % BASE], 1);
  text_add_bytes(text, &alphabet[number], 1);
}

static void add_block(struct text *text, const struct timeline_key *key, const struct block *block,
                      int64_t previous_start) {
  add_number(text, gtap_from_signed(block->start - previous_start));
  add_number(text, (uint64_t)(block->end - block->start));
  add_number(text, block->count);
  add_number(text, block->label);
  if (key->kind == TRACK_QUEUE || key->kind == TRACK_MEMORY)
    add_number(text, block->bytes == GTAP_UNKNOWN ? 0 : block->bytes + 1);
  if (block->count > 1) {
    add_number(text, block->total_ns);
    add_number(text, block->peak);
    return;
  }
  if (key->is_rest)
    add_number(text, block->owner);
  if (key->kind == TRACK_QUEUE)
    add_number(text, block->is_on_path);
  add_number(text, block->note);
  add_number(text, block->launcher);
  if (block->launcher)
    add_number(text, gtap_from_signed(block->start - block->launched));
}

/* A bit for each part that it has, and then their times if there are several. */
static void add_parts(struct text *text, const uint64_t ns[PATH_PART_COUNT]) {
  uint64_t parts = 0;
  for (size_t part = 0; part < PATH_PART_COUNT; part++)
    parts |= (uint64_t)(ns[part] > 0) << part;
  add_number(text, parts);
  for (size_t part = 0; parts & (parts - 1) && part < PATH_PART_COUNT; part++)
    if (ns[part])
      add_number(text, ns[part]);
}

static void write_blocks(struct json *json, const struct timeline_track *track) {
  struct text text = {0};
  int64_t previous_start = 0;
  FOR_EACH (block, track->blocks) {
    add_block(&text, &track->key, block, previous_start);
    if (track->part_ns)
      add_parts(&text, track->part_ns[block - track->blocks.items]);
    previous_start = block->start;
  }
  OWNED char *digits = text_take(&text);
  json_string(json, "blocks", digits);
}

static void write_track(struct json *json, const struct timeline_track *track) {
  static const char *const kinds[TRACK_KIND_COUNT] = {[TRACK_RANGES] = "ranges",
                                                      [TRACK_CALLS] = "calls",
                                                      [TRACK_QUEUE] = "queue",
                                                      [TRACK_MEMORY] = "memory",
                                                      [TRACK_NOT_RECORDED] = "not_recorded",
                                                      [TRACK_PATH] = "path"};
  const struct timeline_key *key = &track->key;
  json_open(json, NULL, '{');
  json_string(json, "kind", kinds[key->kind]);
  json_unsigned(json, "process", key->process->number);
  json_unsigned(json, "id", key->id);
  if (key->is_rest)
    json_bool(json, "is_rest", true);
  if (track->is_sampled)
    json_bool(json, "sampled", true);
  if (key->source)
    json_string(json, "backend", key->source->collector);
  const struct device *device = key->device;
  if (key->kind == TRACK_MEMORY) {
    json_string(json, "space", pool_space_name(key->id));
    device = pool_device(key->source, key->id);
  }
  if (device)
    json_unsigned(json, "device_id", device->number);
  json_unsigned(json, "grain_ns", track->blocks.grain_ns);
  write_blocks(json, track);
  json_close(json, '}');
}

static void write_label(struct json *json, const struct label *label) {
  static const char *const kinds[LABEL_PATH] = {[LABEL_KERNEL] = "kernel",
                                                [LABEL_TRANSFER] = "transfer",
                                                [LABEL_COMMAND] = "command",
                                                [LABEL_CALL] = "call",
                                                [LABEL_WAIT] = "wait",
                                                [LABEL_BUILD] = "build",
                                                [LABEL_RANGE] = "range",
                                                [LABEL_MARK] = "mark",
                                                [LABEL_NOTE] = "note",
                                                [LABEL_PROBLEM] = "problem",
                                                [LABEL_NOT_RECORDED] = "not_recorded"};
  OWNED char *short_name = label->kind == LABEL_KERNEL ? short_kernel_name(label->text) : NULL;
  json_open(json, NULL, '[');
  OWNED char *part = label->kind < LABEL_PATH
                         ? NULL
                         : format_text("path_%s", path_part_names[label->kind - LABEL_PATH]);
  json_string(json, NULL, part ? part : kinds[label->kind]);
  json_string(json, NULL, label->text);
  if (short_name && strcmp(short_name, label->text) != 0)
    json_string(json, NULL, short_name);
  json_close(json, ']');
}

void write_timeline_data(FILE *out, const struct timeline *timeline) {
  struct json json = {.out = out};
  json_open(&json, NULL, '{');
  json_string(&json, "alphabet", alphabet);
  json_open(&json, "labels", '[');
  FOR_EACH (label, timeline->labels.all)
    write_label(&json, *label);
  json_close(&json, ']');
  json_open(&json, "tracks", '[');
  FOR_EACH (track, timeline->tracks)
    write_track(&json, *track);
  json_close(&json, ']');
  json_close(&json, '}');
}
