#include "report/html/kernel_code.h"

#include "merge/code.h"
#include "report/disassembly.h"
#include "report/html/rows.h"
#include "report/json.h"

#include <string.h>

enum { ALL_CODE_BYTES = 2 << 20, LISTING_BYTES = 256 << 10, MOST_LISTINGS_OF_A_KERNEL = 8 };
/* Each one starts a program. */
enum { MOST_DISASSEMBLIES = 20 };

struct code_writer {
  struct json json;
  struct profile *profile;
  size_t room;
  size_t disassemblies;
  struct map written; /* the ids of code that the page has; kernels often share a source */
  struct map named;   /* a name has several rows under --by */
};

static bool is_first_time(struct map *seen, uint64_t key) {
  if (map_get(seen, key))
    return false;
  must(map_put(seen, key, seen) ? seen : NULL);
  return true;
}

/* `text` is NULL if it was lost. */
static void write_text_member(struct code_writer *writer, const char *text) {
  size_t length = text ? strlen(text) : 0;
  size_t kept = MIN(length, MIN(writer->room, LISTING_BYTES));
  writer->room -= kept;
  json_bytes(&writer->json, "text", text, kept);
  json_bool(&writer->json, "cut", kept < length);
}

static void write_listing(struct code_writer *writer, const struct code *code, size_t number) {
  json_open(&writer->json, NULL, '{');
  json_string(&writer->json, "kind", code_kind_names[code->kind]);
  json_unsigned(&writer->json, "number", number);
  if (is_first_time(&writer->written, number + 1)) {
    OWNED char *text = code_load(code);
    write_text_member(writer, text);
  }
  json_close(&writer->json, '}');
}

static void write_listings(struct code_writer *writer, const char *name) {
  struct profile *profile = writer->profile;
  const char *symbol = kernel_symbol(profile, name);
  size_t listings = 0;
  bool complete = true;
  json_open(&writer->json, "listings", '[');
  for (size_t at = 0; symbol && at < profile->code.entries.count; at++) {
    struct code *code = profile->code.entries.items[at];
    if ((code->kind != GTAP_CODE_SOURCE && code->kind != GTAP_CODE_OPTIONS) ||
        !code_has_kernel(profile, code, symbol))
      continue;
    if (listings++ < MOST_LISTINGS_OF_A_KERNEL)
      write_listing(writer, code, at);
    else
      complete = false;
  }
  if (writer->room && writer->disassemblies++ < MOST_DISASSEMBLIES) {
    OWNED char *disassembly = kernel_disassembly(profile, name);
    if (disassembly) {
      json_open(&writer->json, NULL, '{');
      json_string(&writer->json, "kind", "disassembly");
      write_text_member(writer, disassembly);
      json_close(&writer->json, '}');
    }
  } else {
    complete = false;
  }
  json_close(&writer->json, ']');
  json_bool(&writer->json, "complete", complete);
}

void write_kernel_code(FILE *out, const struct summary *summary) {
  struct code_writer writer = {
      .json = {.out = out}, .profile = summary->profile, .room = ALL_CODE_BYTES};
  size_t kernels = summary->profile->code.entries.count ? shown_kernel_count(summary->totals) : 0;
  json_open(&writer.json, NULL, '[');
  for (size_t at = 0; at < kernels; at++) {
    const char *name = ((const struct row *)summary->totals->kernels.entries.items[at])->key.name;
    if (!is_first_time(&writer.named, (uintptr_t)name))
      continue;
    json_open(&writer.json, NULL, '{');
    json_unsigned(&writer.json, "row", at);
    write_listings(&writer, name);
    json_close(&writer.json, '}');
  }
  json_close(&writer.json, ']');
  map_free(&writer.written);
  map_free(&writer.named);
}
