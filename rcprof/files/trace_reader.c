#include "rcprof/files/trace_reader.h"

#include "base/files.h"
#include "options/typed_text.h"
#include "rcprof/files/functions.h"
#include "rcprof/files/words.h"
#include "support/sheet.h"

#include <errno.h>

#define DIGITS "0123456789"

enum { MOST_WORDS = 20 };
/* The places of the fields in a line of times. */
enum { CALL_NAME = 1, CALL_START, CALL_END, CALL_WORDS };
enum { COPY_START = CALL_WORDS, COPY_WORDS = COPY_START + 2 };
enum { TYPE = CALL_WORDS, TYPE_NAME, RAN = 8, QUEUE = 10, CONTEXT = 12, DEVICE = 14, TAIL };
enum { PACKET_START = 2, PACKET_DEVICE = 4, PACKET_WORDS };

/* rcprof pads a name to this width, and puts nothing between a longer one and the next field. */
enum { CALL_NAME_WIDTH = 45, DEVICE_WIDTH = 30 };

/* What a call's text says, which comes a section before its times. */
struct call_note {
  struct call_place {
    uint64_t is_hsa;
    uint64_t thread;
    uint64_t index;
  } place;
  uint64_t repeats;
  struct timed_item copy; /* its agents and size; `source` is NULL for another call */
};

struct reading {
  struct read_trace *trace;
  FILE *in;
  char *buffer;
  size_t capacity;
  char *rest; /* of the buffer, which holds many lines if they end in CR alone */
  char *line;
  size_t line_number;
  uint64_t blank_lines;
  char *words[MOST_WORDS];
  size_t word_count;
  char glued[2][CALL_NAME_WIDTH * 4];
  uint64_t thread;
  uint64_t call_index;
  struct index notes;
};

static bool fill_buffer(struct reading *reading) {
  ssize_t length = getline(&reading->buffer, &reading->capacity, reading->in);
  if (length < 0 && !feof(reading->in))
    reading->trace->unread = strerror(errno);
  /* Past the first line, they are what a crash left. */
  if (length > 0 && !reading->line_number && strlen(reading->buffer) != (size_t)length)
    reading->trace->unread = ZERO_BYTES_PROBLEM;
  reading->rest = length > 0 ? reading->buffer : NULL;
  return length > 0 && !reading->trace->unread;
}

/* Moves to the next line that is not blank. At the end, `line` is NULL. */
static bool next_line(struct reading *reading) {
  for (;; reading->blank_lines++) {
    while (!(reading->line = typed_next_line(&reading->rest)))
      if (!fill_buffer(reading))
        return false;
    reading->line_number++;
    if (*reading->line)
      return true;
  }
}

static void split_line(struct reading *reading) {
  reading->word_count = 0;
  for (char *at = reading->line; *at && reading->word_count < MOST_WORDS;)
    reading->words[reading->word_count++] = typed_next_word(&at);
}

static void insert_word(struct reading *reading, size_t place, const char *bytes, size_t length) {
  char **words = reading->words;
  reading->word_count = MIN(reading->word_count + 1, MOST_WORDS);
  memmove(&words[place + 1], &words[place], (reading->word_count - place - 1) * sizeof *words);
  words[place] = reading->glued[place == DEVICE];
  snprintf(words[place], sizeof *reading->glued, "%.*s", (int)length, bytes);
}

/* Makes the first `length` bytes of a word one of their own. */
static void split_word(struct reading *reading, size_t place, size_t length) {
  const char *word = reading->words[place];
  reading->words[place] += length;
  insert_word(reading, place, word, length);
}

static void split_long_call_name(struct reading *reading) {
  const char *word = reading->word_count > CALL_NAME ? reading->words[CALL_NAME] : "";
  size_t length = strlen(word);
  while (length && strchr(DIGITS, word[length - 1]))
    length--;
  if (length >= CALL_NAME_WIDTH && word[length])
    split_word(reading, CALL_NAME, length);
}

/* A device's name may be empty too. */
static void split_device_name(struct reading *reading) {
  const char *word = reading->words[DEVICE];
  const char *handle = strlen(word) > DEVICE_WIDTH ? strstr(word + DEVICE_WIDTH, "0x") : NULL;
  if (starts_with(word, "0x") || !word[strspn(word, DIGITS)])
    insert_word(reading, DEVICE, "unknown", strlen("unknown"));
  else if (handle)
    split_word(reading, DEVICE, (size_t)(handle - word));
}

static bool read_number(const char *text, uint64_t *number) {
  *number = strtoull(text, NULL, 10);
  return *text && !text[strspn(text, DIGITS)];
}

/* From the word at `start` to the next. GTAP_UNKNOWN for what never ran, or ran backwards. */
static bool read_duration(const struct reading *reading, size_t start, uint64_t *ns) {
  uint64_t from = 0;
  uint64_t to = 0;
  bool valid = start + 1 < reading->word_count && read_number(reading->words[start], &from) &&
               read_number(reading->words[start + 1], &to);
  *ns = valid && to && from <= to ? to - from : GTAP_UNKNOWN;
  return valid;
}

/* What has no duration is counted, and is on no page. */
static void keep(struct reading *reading, struct timed_items *items, struct timed_item item) {
  if (item.ns == GTAP_UNKNOWN)
    reading->trace->untimed++;
  else
    APPEND(*items, item);
}

static struct call_note *note_on_call(struct reading *reading, bool is_hsa) {
  struct call_place place = {is_hsa, reading->thread, reading->call_index};
  return index_entry(&reading->notes, &place, sizeof place, sizeof(struct call_note));
}

static const char *word_at(struct reading *reading, size_t place) {
  OWNED char *plain = without_entities(place < reading->word_count ? reading->words[place] : "");
  return intern(&reading->trace->strings, plain);
}

static bool take_opencl_call(struct reading *reading) {
  const char *end = strstr(reading->line, " consecutive calls*/");
  const char *start = end ? memrchr(reading->line, '*', (size_t)(end - reading->line)) : NULL;
  if (start)
    note_on_call(reading, false)->repeats = strtoull(start + 1, NULL, 10);
  return true;
}

static bool take_call(struct reading *reading, struct traced_api *api, struct timed_item *item) {
  split_line(reading);
  split_long_call_name(reading);
  *item = (struct timed_item){word_at(reading, CALL_NAME), .thread = reading->thread,
                              .call_index = reading->call_index};
  if (!read_duration(reading, CALL_START, &item->ns))
    return false;
  if (strcmp(item->name, "clGetEventInfo") == 0)
    item->repeats = note_on_call(reading, false)->repeats;
  keep(reading, &api->calls, *item);
  return true;
}

static bool take_opencl_times(struct reading *reading) {
  struct traced_api *api = &reading->trace->opencl;
  struct timed_item item;
  if (!take_call(reading, api, &item))
    return false;
  const struct command_type *type =
      reading->word_count > TYPE ? command_type_numbered(strtoul(reading->words[TYPE], NULL, 10))
                                 : NULL;
  if (!type || (type->tail != TAIL_KERNEL && type->tail != TAIL_TRANSFER))
    return true;
  if (reading->word_count <= DEVICE || !read_duration(reading, RAN, &item.ns))
    return false;
  split_device_name(reading);
  item.queue = word_at(reading, QUEUE);
  item.context = word_at(reading, CONTEXT);
  item.device = word_at(reading, DEVICE);
  if (type->tail == TAIL_TRANSFER) {
    item.name = type->name;
    if (!read_number(word_at(reading, TAIL), &item.bytes))
      item.bytes = GTAP_UNKNOWN;
    keep(reading, &api->transfers, item);
    return true;
  }
  item.name = word_at(reading, TAIL + 1);
  item.global_size = word_at(reading, TAIL + 2);
  item.local_size = word_at(reading, TAIL + 3);
  if (!ends_with(item.local_size, "}"))
    return false;
  keep(reading, &api->kernels, item);
  return true;
}

static bool take_hsa_call(struct reading *reading) {
  enum { TARGET = 1, SOURCE = 3, SIZE, ARGUMENTS };
  char *rest = strstr(reading->line, "hsa_amd_memory_async_copy (");
  if (!rest && !(rest = strstr(reading->line, "hsa_amd_memory_async_copy_on_engine (")))
    return true;
  const char *values[ARGUMENTS];
  for (size_t at = 0; at < ARGUMENTS; at++) {
    const char *argument = strsep(&rest, ";");
    if (!argument)
      return false;
    values[at] = strchr(argument, '=') ? strchr(argument, '=') + 1 : argument;
  }
  struct index *strings = &reading->trace->strings;
  note_on_call(reading, true)->copy =
      (struct timed_item){.device = intern(strings, values[TARGET]),
                          .source = intern(strings, values[SOURCE]),
                          .bytes = strtoull(values[SIZE], NULL, 10)};
  return true;
}

static bool take_hsa_times(struct reading *reading) {
  struct traced_api *api = &reading->trace->hsa;
  struct timed_item item;
  if (!take_call(reading, api, &item))
    return false;
  if (!starts_with(item.name, "hsa_amd_memory_async_copy") ||
      !read_duration(reading, COPY_START, &item.ns))
    return true;
  const struct timed_item *copy = &note_on_call(reading, true)->copy;
  if (!copy->source) {
    reading->trace->rectangles++;
    return true;
  }
  item.device = copy->device;
  item.source = copy->source;
  item.bytes = copy->bytes;
  keep(reading, &api->transfers, item);
  return true;
}

static bool take_packet(struct reading *reading) {
  const char *type = strstr(reading->line, "HSA_PACKET_TYPE_");
  if (type && !starts_with(type, "HSA_PACKET_TYPE_KERNEL_DISPATCH"))
    return true;
  split_line(reading);
  struct timed_item item = {word_at(reading, 0), .device = word_at(reading, PACKET_DEVICE)};
  if (reading->word_count < PACKET_WORDS || !read_duration(reading, PACKET_START, &item.ns))
    return false;
  keep(reading, &reading->trace->hsa.kernels, item);
  return true;
}

static const struct section {
  const char *title;
  bool has_threads;
  bool (*take)(struct reading *reading);
} sections[] = {
    {"ocl API Trace Output", true, take_opencl_call},
    {"ocl Timestamp Output", true, take_opencl_times},
    {"hsa API Trace Output", true, take_hsa_call},
    {"hsa Timestamp Output", true, take_hsa_times},
    {"hsa Kernel Timestamp Output", false, take_packet},
    /* From before there was a second API. */
    {"Timestamp Output", true, take_opencl_times},
};

static bool at_title(const struct reading *reading) {
  return reading->line && starts_with(reading->line, "=====");
}

/* NULL for one that the pages do not need. */
static const struct section *section_titled(const char *line) {
  static const char *const products[] = {"", "CodeXL", "AMD APP Profiler"};
  for (size_t at = 0; at < COUNT_OF(sections) * COUNT_OF(products); at++) {
    const struct section *section = &sections[at / COUNT_OF(products)];
    OWNED char *title = format_text("%s %s", products[at % COUNT_OF(products)], section->title);
    if (sheet_same_title(line, title))
      return section;
  }
  return NULL;
}

/* Starts at its first line, and ends at the line after it. */
static bool read_block(struct reading *reading, const struct section *section) {
  uint64_t count = 0;
  if ((section->has_threads &&
       !(read_number(reading->line, &reading->thread) && next_line(reading))) ||
      !read_number(reading->line, &count))
    return false;
  reading->blank_lines = 0;
  next_line(reading);
  for (reading->call_index = 1; reading->call_index <= count; reading->call_index++) {
    /* rcprof writes a blank line for a kernel that started after the last call that it traced. */
    if (!reading->line || at_title(reading))
      return !section->has_threads && reading->call_index + reading->blank_lines > count;
    if (!section->take(reading))
      return false;
    next_line(reading);
  }
  return true;
}

void trace_read(struct read_trace *trace, FILE *in) {
  *trace = (struct read_trace){0};
  struct reading reading = {trace, .in = in};
  const struct section *section = NULL;
  next_line(&reading);
  while (reading.line && !trace->bad_line) {
    if (at_title(&reading))
      section = section_titled(reading.line);
    if (at_title(&reading) || !section)
      next_line(&reading);
    else if (read_block(&reading, section))
      continue;
    /* A call's text may run over several lines. The times can do without it. */
    else if (section->take == take_opencl_call)
      section = NULL;
    else
      trace->bad_line = reading.line_number + !reading.line;
  }
  free(reading.buffer);
  index_free(&reading.notes);
}

static void free_api(struct traced_api *api) {
  free(api->calls.items);
  free(api->kernels.items);
  free(api->transfers.items);
}

void read_trace_free(struct read_trace *trace) {
  free_api(&trace->opencl);
  free_api(&trace->hsa);
  index_free(&trace->strings);
}
