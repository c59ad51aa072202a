/* Each counter goes into the first pass with room for all of its events. So a value never mixes two
 * runs of a program, and one list always gives one plan. */
#include "base/spelling.h"
#include "counters/amd_table.h"
#include "options/lists.h"

#include <stdlib.h>
#include <string.h>

#define BASIC "basic"

struct amd_events amd_pass_events(const struct amd_table *table, size_t chip,
                                  const struct amd_plan *plan, size_t pass) {
  struct amd_events events = {0};
  for (size_t at = 0; at < table->entry_count; at++)
    if (table->entries[at].in_every_pass)
      amd_add_events(table, chip, &table->entries[at].counter, &events);
  for (size_t at = 0; at < plan->count; at++)
    if (plan->choices[at].verdict == AMD_PLANNED && plan->choices[at].pass == pass)
      amd_add_events(table, chip, plan->choices[at].counter, &events);
  return events;
}

/* Changes `events` even if it returns false. */
static bool fits(const struct amd_table *table, size_t chip, const struct amd_counter *counter,
                 struct amd_events *events) {
  uint32_t used[AMD_MOST_BLOCKS] = {0};
  if (!amd_add_events(table, chip, counter, events))
    return false;
  for (size_t at = 0; at < table->entry_count; at++) {
    const struct amd_block *block = table->entries[at].block;
    if (events->has[at] && ++used[block - table->blocks] > block->capacity)
      return false;
  }
  return true;
}

static const struct amd_counter *counter_named(const struct amd_table *table, const char *name) {
  size_t at = amd_entry_index(table, (struct formula_word){name, strlen(name)});
  return at < table->entry_count ? &table->entries[at].counter : NULL;
}

static const char *nearest_name(const struct amd_table *table, const char *typed) {
  struct suggestion suggestion = {.typed = typed};
  for (size_t at = 0; at < table->entry_count; at++)
    suggestion_consider(&suggestion, table->entries[at].counter.name);
  suggestion_consider(&suggestion, BASIC);
  return suggestion.nearest;
}

static bool choose(const struct amd_table *table, size_t chip, const char *name,
                   struct amd_plan *plan) {
  for (size_t at = 0; at < plan->count; at++)
    if (strcmp(plan->choices[at].name, name) == 0)
      return true;
  struct amd_choice choice = {.counter = counter_named(table, name), .verdict = AMD_UNAVAILABLE};
  if (!choice.counter)
    choice = (struct amd_choice){.verdict = AMD_UNKNOWN, .nearest = nearest_name(table, name)};
  for (size_t pass = 0; choice.verdict == AMD_UNAVAILABLE && pass <= plan->passes; pass++) {
    struct amd_events events = amd_pass_events(table, chip, plan, pass);
    if (fits(table, chip, choice.counter, &events)) {
      choice.verdict = AMD_PLANNED;
      choice.pass = pass;
      plan->passes += pass == plan->passes;
    }
  }
  struct amd_choice *choices = realloc(plan->choices, (plan->count + 1) * sizeof *choices);
  if (!choices)
    return false;
  plan->choices = choices;
  choice.name = strdup(name);
  if (choice.name)
    choices[plan->count++] = choice;
  return choice.name;
}

/* As much of the table's list as this chip can read in one pass. */
static bool choose_basic(const struct amd_table *table, size_t chip, struct amd_plan *plan) {
  struct amd_events taken = amd_pass_events(table, chip, &(struct amd_plan){0}, 0);
  char name[LONGEST_ITEM];
  for (const char *list = table->basic; list_next(&list, name);) {
    const struct amd_counter *counter = counter_named(table, name);
    struct amd_events events = taken;
    if (counter && chip < table->chip_count && !fits(table, chip, counter, &events))
      continue;
    taken = events;
    if (!choose(table, chip, name, plan))
      return false;
  }
  return true;
}

bool amd_plan_make(const struct amd_table *table, const char *chip_name, const char *list,
                   struct amd_plan *plan) {
  size_t chip = amd_chip_index(table, chip_name);
  char name[LONGEST_ITEM];
  *plan = (struct amd_plan){0};
  while (list_next(&list, name))
    if (!(strcmp(name, BASIC) == 0 ? choose_basic(table, chip, plan)
                                   : choose(table, chip, name, plan)))
      return false;
  return true;
}

void amd_plan_free(struct amd_plan *plan) {
  for (size_t at = 0; at < plan->count; at++)
    free(plan->choices[at].name);
  free(plan->choices);
  *plan = (struct amd_plan){0};
}
