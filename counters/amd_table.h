/* The contents of amd-counters.txt, whose head describes its format. */
#pragma once

#include "counters/amd.h"
#include "counters/formula.h"

enum { AMD_MOST_CHIPS = 16, AMD_MOST_BLOCKS = 32, AMD_MOST_COUNTERS = 512 };

#define AMD_ABSENT UINT32_MAX

struct amd_block {
  const char *name;
  uint32_t id;       /* aqlprofile's */
  uint32_t capacity; /* events at once */
  uint32_t instances[AMD_MOST_CHIPS];
};

struct amd_entry {
  struct amd_counter counter; /* first, so that a pointer to it is one to the entry */
  /* Of a raw counter. */
  const struct amd_block *block;
  uint32_t ids[AMD_MOST_CHIPS];
  bool never_zero;
  bool in_every_pass;
  /* Of a derived one. */
  const char *formulas[AMD_MOST_CHIPS];
};

struct amd_table {
  char *text; /* all strings point into it */
  size_t chip_count;
  size_t block_count;
  size_t entry_count;
  const char *basic;
  const char *chips[AMD_MOST_CHIPS];
  struct amd_block blocks[AMD_MOST_BLOCKS];
  struct amd_entry entries[AMD_MOST_COUNTERS];
};

/* Takes over `text`, which came from malloc. `path` is for the problem. */
struct amd_table *amd_table_parse(char *text, const char *path, char problem[AMD_PROBLEM_SIZE]);

/* Each returns the number of its kind if there is none by that name. */
size_t amd_chip_index(const struct amd_table *table, const char *name);
size_t amd_entry_index(const struct amd_table *table, struct formula_word name);

bool amd_formula_is_valid(const struct amd_table *table, const char *formula);

/* Raw counters, by their place in the table. */
struct amd_events {
  bool has[AMD_MOST_COUNTERS];
};

/* Adds those that a counter is made from. Returns false if the chip lacks it or any of them. */
bool amd_add_events(const struct amd_table *table, size_t chip, const struct amd_counter *counter,
                    struct amd_events *events);

/* All that a pass of a plan reads. */
struct amd_events amd_pass_events(const struct amd_table *table, size_t chip,
                                  const struct amd_plan *plan, size_t pass);

/* What one kernel did to each raw counter. NaN where that is not known. */
struct amd_sample {
  double compute_units;
  double waves_per_unit;
  struct {
    double total;
    double peak;
  } events[AMD_MOST_COUNTERS];
};

/* NaN if the sample does not give it. */
double amd_counter_value(const struct amd_table *table, size_t chip,
                         const struct amd_counter *counter, const struct amd_sample *sample);
