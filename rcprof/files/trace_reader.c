#include "rcprof/files/trace_reader.h"

#include "base/files.h"
#include "rcprof/files/functions.h"
#include "rcprof/files/words.h"

enum { MOST_WORDS = 20 };
/* The places of the fields in a line of times. */
enum { CALL_NAME = 1, CALL_START, CALL_END, CALL_WORDS };
enum { COPY_START = CALL_WORDS, COPY_WORDS = COPY_START + 2 };
enum { TYPE = CALL_WORDS, TYPE_NAME, RAN = 8, QUEUE = 10, CONTEXT = 12, DEVICE = 14, TAIL };
enum { PACKET_START = 2, PACKET_DEVICE = 4, PACKET_WORDS };

struct reading {
  struct read_trace *trace;
  FILE *in;
  char *line;
  size_t capacity;
  size_t line_number;
  char *words[MOST_WORDS];
  size_t word_count;
  uint64_t thread;
  uint64_t call_index;
  /* An HSA copy's size and agents are in its call's text, which comes a section before its times.
   */
  struct timed_items copies;
  size_t copies_timed;
};

static bool next_line(struct reading *reading) {
  reading->line_number++;
  if (getline(&reading->line, &reading->capacity, reading->in) < 0)
    return false;
  reading->line[strcspn(reading->line, "\r\n")] = '\0';
  return true;
}

static void split_line(struct reading *reading) {
  char *rest = NULL;
  reading->word_count = 0;
  for (char *word = strtok_r(reading->line, " \t", &rest); word && reading->word_count < MOST_WORDS;
       word = strtok_r(NULL, " \t", &rest))
    reading->words[reading->word_count++] = word;
}

static bool read_number(const char *text, uint64_t *number) {
  char *end = NULL;
  *number = strtoull(text, &end, 10);
  return end > text && !end[strspn(end, " ")] && *text != '-';
}

/* From the word at `start` to the next. */
static bool read_duration(const struct reading *reading, size_t start, uint64_t *ns) {
  uint64_t from = 0;
  uint64_t to = 0;
  bool valid = start + 1 < reading->word_count && read_number(reading->words[start], &from) &&
               read_number(reading->words[start + 1], &to);
  *ns = to - MIN(from, to);
  return valid;
}

static const char *word_at(struct reading *reading, size_t place) {
  OWNED char *plain = without_entities(place < reading->word_count ? reading->words[place] : "");
  return intern(&reading->trace->strings, plain);
}

static bool take_call(struct reading *reading, struct traced_api *api, struct timed_item *item) {
  split_line(reading);
  *item = (struct timed_item){word_at(reading, CALL_NAME), .thread = reading->thread,
                              .call_index = reading->call_index};
  if (!read_duration(reading, CALL_START, &item->ns))
    return false;
  APPEND(api->calls, *item);
  return true;
}

static bool take_opencl_times(struct reading *reading) {
  struct traced_api *api = &reading->trace->opencl;
  struct timed_item item;
  if (!take_call(reading, api, &item))
    return false;
  const struct command_type *type =
      reading->word_count > TAIL ? command_type_numbered(strtoul(reading->words[TYPE], NULL, 10))
                                 : NULL;
  if (!type || !read_duration(reading, RAN, &item.ns))
    return true;
  item.queue = word_at(reading, QUEUE);
  item.context = word_at(reading, CONTEXT);
  item.device = word_at(reading, DEVICE);
  if (type->tail == TAIL_KERNEL) {
    item.name = word_at(reading, TAIL + 1);
    item.global_size = word_at(reading, TAIL + 2);
    item.local_size = word_at(reading, TAIL + 3);
    APPEND(api->kernels, item);
  } else if (type->tail == TAIL_TRANSFER && read_number(reading->words[TAIL], &item.bytes)) {
    item.name = type->name;
    APPEND(api->transfers, item);
  }
  return true;
}

static bool take_hsa_call(struct reading *reading) {
  enum { TARGET = 1, SOURCE = 3, SIZE, ARGUMENTS };
  char *rest = strstr(reading->line, "hsa_amd_memory_async_copy (");
  if (!rest)
    return true;
  const char *values[ARGUMENTS];
  for (size_t at = 0; at < ARGUMENTS; at++) {
    const char *argument = strsep(&rest, ";");
    if (!argument)
      return false;
    values[at] = strchr(argument, '=') ? strchr(argument, '=') + 1 : argument;
  }
  struct index *strings = &reading->trace->strings;
  APPEND(reading->copies, (struct timed_item){.device = intern(strings, values[TARGET]),
                                              .source = intern(strings, values[SOURCE]),
                                              .bytes = strtoull(values[SIZE], NULL, 10)});
  return true;
}

static bool take_hsa_times(struct reading *reading) {
  struct traced_api *api = &reading->trace->hsa;
  struct timed_item item;
  if (!take_call(reading, api, &item))
    return false;
  if (strcmp(item.name, "hsa_amd_memory_async_copy") != 0 ||
      reading->copies_timed == reading->copies.count)
    return true;
  const struct timed_item *copy = &reading->copies.items[reading->copies_timed++];
  item.device = copy->device;
  item.source = copy->source;
  item.bytes = copy->bytes;
  if (read_duration(reading, COPY_START, &item.ns))
    APPEND(api->transfers, item);
  return true;
}

static bool take_packet(struct reading *reading) {
  if (strstr(reading->line, " HSA_PACKET_TYPE_") &&
      !strstr(reading->line, " HSA_PACKET_TYPE_KERNEL_DISPATCH"))
    return true;
  split_line(reading);
  struct timed_item item = {word_at(reading, 0), .device = word_at(reading, PACKET_DEVICE)};
  if (reading->word_count < PACKET_WORDS || !read_duration(reading, PACKET_START, &item.ns))
    return false;
  APPEND(reading->trace->hsa.kernels, item);
  return true;
}

static const struct section {
  const char *title;
  bool has_threads;
  bool (*take)(struct reading *reading);
} sections[] = {
    {"ocl Timestamp Output=====", true, take_opencl_times},
    {"hsa API Trace Output=====", true, take_hsa_call},
    {"hsa Timestamp Output=====", true, take_hsa_times},
    {"hsa Kernel Timestamp Output=====", false, take_packet},
};

/* Its first line has been read. */
static bool read_block(struct reading *reading, const struct section *section) {
  uint64_t count = 0;
  if ((section->has_threads &&
       !(read_number(reading->line, &reading->thread) && next_line(reading))) ||
      !read_number(reading->line, &count))
    return false;
  for (reading->call_index = 1; reading->call_index <= count; reading->call_index++)
    if (!next_line(reading) || !section->take(reading))
      return false;
  return true;
}

void trace_read(struct read_trace *trace, FILE *in) {
  *trace = (struct read_trace){0};
  struct reading reading = {trace, .in = in};
  const struct section *section = NULL;
  while (!trace->bad_line && next_line(&reading)) {
    if (starts_with(reading.line, "=====")) {
      section = NULL;
      for (size_t at = 0; at < COUNT_OF(sections); at++)
        section = ends_with(reading.line, sections[at].title) ? &sections[at] : section;
    } else if (section && *reading.line && !read_block(&reading, section)) {
      trace->bad_line = reading.line_number;
    }
  }
  free(reading.line);
  free(reading.copies.items);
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
