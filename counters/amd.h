/* AMD's hardware counters: which ones a chip has, and the passes that a set of them needs. */
#pragma once

#include "format/records.h"

#include <stddef.h>

enum { AMD_PROBLEM_SIZE = 512 };

struct amd_table;

/* Reads the installed amd-counters.txt. On failure it returns NULL, and `problem` says why. */
struct amd_table *amd_table_open(char problem[AMD_PROBLEM_SIZE]);
void amd_table_free(struct amd_table *table);

/* Such as "gfx906"; NULL past the last. */
const char *amd_chip_name(const struct amd_table *table, size_t index);

/* It lives as long as its table. */
struct amd_counter {
  const char *name;
  const char *unit;
  const char *description;
  bool is_raw; /* one of the hardware's events, which the others are derived from */
  enum gtap_counter_meaning meaning;
  uint64_t bytes_each;
};

/* Visits those that the chip has, derived ones first. Returns false for an unknown chip. */
bool amd_visit_counters(const struct amd_table *table, const char *chip,
                        void (*visit)(const struct amd_counter *counter, void *context),
                        void *context);

enum amd_verdict { AMD_PLANNED, AMD_UNKNOWN, AMD_UNAVAILABLE };

struct amd_choice {
  char *name;
  enum amd_verdict verdict;
  size_t pass;                       /* if planned: from 0 */
  const struct amd_counter *counter; /* NULL if unknown */
  const char *nearest;               /* if unknown: the likeliest spelling */
};

/* The choices are in the order of the list, each name once, with `basic` spelt out. */
struct amd_plan {
  size_t passes;
  size_t count;
  struct amd_choice *choices;
};

/* `list` is for list_next. On an unknown chip every real name is unavailable. Returns false if
 * memory runs out. The plan must be freed either way, and before its table. */
bool amd_plan_make(const struct amd_table *table, const char *chip, const char *list,
                   struct amd_plan *plan);
void amd_plan_free(struct amd_plan *plan);
