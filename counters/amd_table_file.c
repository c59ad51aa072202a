/* Reads amd-counters.txt, and checks it. */
#include "counters/amd_table.h"

#include "base/installation.h"
#include "base/macros.h"
#include "base/spelling.h"
#include "options/typed_text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TABLE_NAME "amd-counters.txt"

enum { LARGEST_TABLE = 1 << 20, LARGEST_NUMBER = 0xffff, MOST_INSTANCES = 256, KIB = 1024 };

static bool next_number(char **line, uint32_t largest, uint32_t *number) {
  char *word = typed_next_word(line);
  char *end = NULL;
  unsigned long value = strtoul(word, &end, 10);
  *number = (uint32_t)value;
  return *word && !*end && value <= largest;
}

static size_t entry_named(const struct amd_table *table, const char *name) {
  return amd_entry_index(table, (struct formula_word){name, strlen(name)});
}

/* Each reader takes a line without its keyword, and what follows its colon. It returns what is
 * wrong, or NULL. */
typedef const char *line_reader(struct amd_table *table, char **line, const char *rest);

static const char *read_chips(struct amd_table *table, char **line, const char *rest) {
  (void)rest;
  if (table->chip_count)
    return "the chips are named twice";
  for (char *name; table->chip_count < AMD_MOST_CHIPS && *(name = typed_next_word(line));)
    table->chips[table->chip_count++] = name;
  return NULL;
}

static const char *read_block(struct amd_table *table, char **line, const char *rest) {
  (void)rest;
  if (table->block_count == AMD_MOST_BLOCKS)
    return "there are too many blocks";
  struct amd_block *block = &table->blocks[table->block_count++];
  block->name = typed_next_word(line);
  bool whole = next_number(line, LARGEST_NUMBER, &block->id) &&
               next_number(line, LARGEST_NUMBER, &block->capacity);
  for (size_t chip = 0; chip < table->chip_count; chip++)
    whole = whole && next_number(line, MOST_INSTANCES, &block->instances[chip]);
  return whole ? NULL : "a block needs its id, its capacity and each chip's instances";
}

static struct amd_entry *add_entry(struct amd_table *table, char **line, const char *description) {
  const char *name = typed_next_word(line);
  if (!*name || table->entry_count == AMD_MOST_COUNTERS ||
      entry_named(table, name) < table->entry_count)
    return NULL;
  struct amd_entry *entry = &table->entries[table->entry_count++];
  entry->counter =
      (struct amd_counter){.name = name, .unit = typed_next_word(line), .description = description};
  return entry;
}

static const char *read_event(struct amd_table *table, char **line, const char *description) {
  struct amd_entry *entry = add_entry(table, line, description);
  if (!entry)
    return "the name is missing or repeated, or there are too many";
  entry->counter.is_raw = true;
  struct formula_word prefix = {entry->counter.name, strcspn(entry->counter.name, "_")};
  for (size_t at = 0; at < table->block_count; at++)
    if (formula_word_is(prefix, table->blocks[at].name))
      entry->block = &table->blocks[at];
  for (size_t chip = 0; chip < table->chip_count; chip++) {
    entry->ids[chip] = AMD_ABSENT;
    if (**line == '-')
      typed_next_word(line);
    else if (!next_number(line, LARGEST_NUMBER, &entry->ids[chip]))
      return "an event needs an id, or -, for each chip";
  }
  return entry->block ? NULL : "an event's name must start with its block's";
}

static const char *read_derived(struct amd_table *table, char **line, const char *description) {
  static const char *const meanings[] = {[GTAP_MEANS_NOTHING] = "",
                                         [GTAP_MEANS_READ] = "read",
                                         [GTAP_MEANS_WRITTEN] = "written",
                                         [GTAP_MEANS_OCCUPANCY] = "occupancy",
                                         [GTAP_MEANS_MEMORY_BUSY] = "memory-busy",
                                         [GTAP_MEANS_COMPUTE_BUSY] = "compute-busy"};
  struct amd_entry *entry = add_entry(table, line, description);
  if (!entry)
    return "the name is missing or repeated, or there are too many";
  const char *meaning = typed_next_word(line);
  size_t at = 0;
  while (at < COUNT_OF(meanings) && strcmp(meanings[at], meaning) != 0)
    at++;
  if (at == COUNT_OF(meanings))
    return "there is no such meaning";
  entry->counter.meaning = (enum gtap_counter_meaning)at;
  if (at != GTAP_MEANS_READ && at != GTAP_MEANS_WRITTEN)
    return NULL;
  entry->counter.bytes_each = KIB;
  return strcmp(entry->counter.unit, "KiB") == 0 ? NULL : "memory traffic must be in KiB";
}

static const char *read_formula(struct amd_table *table, char **line, const char *formula) {
  if (!table->entry_count || table->entries[table->entry_count - 1].counter.is_raw)
    return "a formula must follow a derived counter";
  const char **formulas = table->entries[table->entry_count - 1].formulas;
  if (!amd_formula_is_valid(table, formula))
    return "the formula is malformed, or names something that is no event";
  char *name = typed_next_word(line);
  for (size_t chip = 0; !*name && chip < table->chip_count; chip++)
    formulas[chip] = formula;
  for (; *name; name = typed_next_word(line)) {
    if (amd_chip_index(table, name) == table->chip_count)
      return "there is no such chip";
    formulas[amd_chip_index(table, name)] = formula;
  }
  return NULL;
}

static const char *mark_events(struct amd_table *table, char **line, bool in_every_pass) {
  for (char *name; *(name = typed_next_word(line));) {
    size_t at = entry_named(table, name);
    if (at == table->entry_count || !table->entries[at].counter.is_raw)
      return "there is no such event";
    *(in_every_pass ? &table->entries[at].in_every_pass : &table->entries[at].never_zero) = true;
  }
  return NULL;
}

static const char *read_never_zero(struct amd_table *table, char **line, const char *rest) {
  (void)rest;
  return mark_events(table, line, false);
}

static const char *read_every_pass(struct amd_table *table, char **line, const char *rest) {
  (void)rest;
  return mark_events(table, line, true);
}

static const char *read_basic(struct amd_table *table, char **line, const char *list) {
  (void)line;
  table->basic = list;
  return NULL;
}

static const char *read_line(struct amd_table *table, char *line) {
  static const struct {
    const char *keyword;
    line_reader *read;
  } readers[] = {{"chips", read_chips},           {"block", read_block},
                 {"event", read_event},           {"derived", read_derived},
                 {"formula", read_formula},       {"never-zero", read_never_zero},
                 {"every-pass", read_every_pass}, {"basic", read_basic}};
  line[strcspn(line, "#")] = '\0';
  char *rest = line + strcspn(line, ":");
  if (*rest)
    *rest++ = '\0';
  const char *keyword = typed_next_word(&line);
  if (!*keyword)
    return NULL;
  if (!table->chip_count && spelling_distance(keyword, "chips"))
    return "the chips must come first";
  for (size_t at = 0; at < COUNT_OF(readers); at++) {
    if (spelling_distance(keyword, readers[at].keyword))
      continue;
    const char *mistake = readers[at].read(table, &line, typed_trim(rest));
    return !mistake && *typed_next_word(&line) ? "the line has too many words" : mistake;
  }
  return "there is no such keyword";
}

struct amd_table *amd_table_parse(char *text, const char *path, char problem[AMD_PROBLEM_SIZE]) {
  struct amd_table *table = calloc(1, sizeof *table);
  if (!table) {
    snprintf(problem, AMD_PROBLEM_SIZE, "there is no memory for %s", path);
    free(text);
    return NULL;
  }
  table->text = text;
  table->basic = "";
  char *line = NULL;
  for (size_t number = 1; (line = typed_next_line(&text)); number++) {
    const char *mistake = read_line(table, line);
    if (mistake) {
      snprintf(problem, AMD_PROBLEM_SIZE, "line %zu of %s is wrong: %s", number, path, mistake);
      amd_table_free(table);
      return NULL;
    }
  }
  return table;
}

struct amd_table *amd_table_open(char problem[AMD_PROBLEM_SIZE]) {
  char *path = installed_data_path(TABLE_NAME);
  const char *unread = "gputap cannot tell where it is installed";
  char *text = path ? typed_read(path, LARGEST_TABLE, &unread) : NULL;
  if (!text)
    snprintf(problem, AMD_PROBLEM_SIZE, "%s cannot be read (%s)", path ? path : TABLE_NAME, unread);
  struct amd_table *table = text ? amd_table_parse(text, path, problem) : NULL;
  free(path);
  return table;
}

void amd_table_free(struct amd_table *table) {
  if (table)
    free(table->text);
  free(table);
}
