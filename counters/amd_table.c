#include "counters/amd_table.h"

#include <string.h>

size_t amd_chip_index(const struct amd_table *table, const char *name) {
  size_t chip = 0;
  while (chip < table->chip_count && strcmp(table->chips[chip], name) != 0)
    chip++;
  return chip;
}

size_t amd_entry_index(const struct amd_table *table, struct formula_word name) {
  size_t at = 0;
  while (at < table->entry_count && !formula_word_is(name, table->entries[at].counter.name))
    at++;
  return at;
}

const char *amd_chip_name(const struct amd_table *table, size_t index) {
  return index < table->chip_count ? table->chips[index] : NULL;
}
