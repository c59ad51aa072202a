#include "analysis/diff/rows.h"

#include "analysis/occupancy/occupancy.h"
#include "support/short_names.h"

#include <inttypes.h>
#include <math.h>

/* For normal data, the standard error of a median is this times the quartiles' distance over √n. */
#define MEDIAN_ERROR_FACTOR 0.93
/* The share by which a count must change to explain a change of the median. */
#define LEAST_REGROUPING 0.05

static void set_detail(struct compared_rows *rows, struct compared *row, enum side side,
                       const char *name, double value) {
  const char *kept = intern(&rows->strings, name);
  FOR_EACH (detail, row->details) {
    if (detail->name == kept) {
      detail->values[side] = value;
      return;
    }
  }
  if (!isnan(value))
    APPEND(row->details,
           (struct detail){kept, {side == BEFORE ? value : NAN, side == AFTER ? value : NAN}});
}

static double known(uint64_t number) {
  return number == GTAP_UNKNOWN ? NAN : (double)number;
}

static void take_details(struct compared_rows *rows, struct compared *row, enum side side,
                         const struct row *kernel) {
  set_detail(rows, row, side, "registers", known(kernel->resources.registers));
  set_detail(rows, row, side, "scalar registers", known(kernel->resources.scalar_registers));
  set_detail(rows, row, side, "scratch (spill) bytes", known(kernel->resources.scratch_bytes));
  set_detail(rows, row, side, "shared (local) bytes", known(kernel->resources.shared_bytes));
  set_detail(rows, row, side, "occupancy %", 100 * occupancy_share(kernel));
  FOR_EACH (total, kernel->counted.totals)
    set_detail(rows, row, side, total->counter->name, counter_mean(total));
}

const char *compared_kernel_name(struct compared_rows *rows, enum side side, const char *name) {
  OWNED char *shortened = rows->renamings.count ? short_kernel_name(name) : NULL;
  const char *key = name;
  FOR_EACH (renaming, rows->renamings) {
    if (strcmp(renaming->names[side], name) == 0 || strcmp(renaming->names[side], shortened) == 0) {
      renaming->used[side] = true;
      key = renaming->names[AFTER];
    }
  }
  return intern(&rows->strings, key);
}

static struct compared *row_named(struct compared_rows *rows, enum compared_table table,
                                  enum side side, const char *name) {
  const char *own = intern(&rows->strings, name);
  const char *kept = table == COMPARED_KERNELS ? compared_kernel_name(rows, side, name) : own;
  struct compared *row = index_entry(&rows->tables[table], &kept, sizeof kept, sizeof *row);
  row->name = kept;
  if (kept != own && side == BEFORE)
    row->old_name = own;
  return row;
}

static void add_values(struct sample samples[MEASURES], const struct durations *durations) {
  double median = (double)durations_percentile(durations, 50);
  double quartiles =
      (double)(durations_percentile(durations, 75) - durations_percentile(durations, 25));
  APPEND(samples[MEASURE_COUNT].values, (double)durations->count);
  APPEND(samples[MEASURE_MEDIAN].values, median);
  APPEND(samples[MEASURE_TOTAL].values, (double)durations->total);
  samples[MEASURE_MEDIAN].error_within_run = samples[MEASURE_TOTAL].error_within_run =
      MEDIAN_ERROR_FACTOR * quartiles / fmax(median, 1) / sqrt((double)durations->count);
}

/* One run's durations for a row. A kernel that ran on several models of device has several parts.
 */
struct joined {
  struct compared *row;
  struct durations durations;
};

/* Returns whether they are the row's first. */
static bool join(struct index *by_row, struct compared *row, const struct durations *durations) {
  struct joined *joined = index_entry(by_row, (const void *)&row, sizeof(void *), sizeof *joined);
  bool is_first = !joined->durations.count;
  durations_absorb(&joined->durations, durations);
  return is_first;
}

static void add_joined(struct index *by_row, enum side side) {
  FOR_EACH (entry, by_row->entries) {
    struct joined *joined = *entry;
    add_values(joined->row->samples[side], &joined->durations);
    durations_free(&joined->durations);
  }
  index_free(by_row);
}

/* The same on both sides. A program's hash changes with any edit, so options alone are better. */
static char *variant_identity(const char *name, const struct variant *variant) {
  const struct variant_key *key = &variant->key;
  if (variant->has_own_options)
    return format_text("%s\n%s", name, or_unknown(key->origin.options));
  return format_text("%s\n%s\n%" PRIx64 " %" PRIx64, name, or_unknown(key->origin.options),
                     key->origin.program, key->registers);
}

static void join_variants(struct compared_rows *rows, struct index *by_row, const char *name,
                          const struct row *kernel) {
  FOR_EACH (part, kernel->variant_parts) {
    OWNED char *identity = variant_identity(name, (*part)->key.variant);
    const char *kept = intern(&rows->strings, identity);
    struct compared *row =
        index_entry(&rows->tables[COMPARED_VARIANTS], &kept, sizeof kept, sizeof *row);
    row->name = name;
    row->variant = intern(&rows->strings, (*part)->key.variant->label);
    join(by_row, row, &(*part)->durations);
  }
}

static void add_kernels(struct compared_rows *rows, enum side side, const struct totals *totals) {
  struct index by_row = {0};
  FOR_EACH (entry, totals->kernels.entries) {
    const struct row *kernel = *entry;
    struct compared *row = row_named(rows, COMPARED_KERNELS, side, kernel->key.name);
    if (join(&by_row, row, &kernel->durations))
      take_details(rows, row, side, kernel);
    join_variants(rows, &by_row, row->name, kernel);
  }
  /* The kernels in a command buffer have no times of their own. */
  FOR_EACH (entry, totals->other_commands.entries) {
    const struct row *other = *entry;
    if (other->kind == GTAP_KIND_COMMAND_BUFFER)
      join(&by_row, row_named(rows, COMPARED_KERNELS, side, other->key.name), &other->durations);
  }
  add_joined(&by_row, side);
}

static void add_rows(struct compared_rows *rows, enum compared_table table, enum side side,
                     const struct index *parts) {
  struct index by_row = {0};
  FOR_EACH (entry, parts->entries) {
    const struct row *part = *entry;
    join(&by_row, row_named(rows, table, side, part->key.name), &part->durations);
  }
  add_joined(&by_row, side);
}

static void add_known(struct sample *sample, double value) {
  if (!isnan(value))
    APPEND(sample->values, value);
}

void compared_rows_add_run(struct compared_rows *rows, enum side side,
                           const struct analysis *analysis) {
  const struct totals *totals = &analysis->whole;
  rows->runs[side]++;
  add_kernels(rows, side, totals);
  add_rows(rows, COMPARED_TRANSFERS, side, &totals->transfers);
  add_rows(rows, COMPARED_RANGES, side, &totals->ranges);
  FOR_EACH (entry, totals->ranges.entries) {
    const struct row *range = *entry;
    add_known(
        &row_named(rows, COMPARED_RANGES, side, range->key.name)->samples[side][MEASURE_DEVICE],
        known(range->inside.device_ns));
  }
  FOR_EACH (entry, analysis->collectives.rows.entries) {
    const struct collective_row *each = *entry;
    struct sample *samples =
        row_named(rows, COMPARED_COLLECTIVES, side, each->key.name)->samples[side];
    add_known(&samples[MEASURE_COUNT], (double)each->figures.sums.count);
    add_known(&samples[MEASURE_TOTAL], known(collective_ns(&each->figures)));
    add_known(&samples[MEASURE_BANDWIDTH], bus_bandwidth(&each->figures));
  }
}

static void compare_measures(const struct compared_rows *rows, struct compared *row) {
  for (enum measure measure = 0; measure < MEASURES; measure++) {
    struct sample *samples[SIDES] = {&row->samples[BEFORE][measure], &row->samples[AFTER][measure]};
    struct sample absent = {.values = {(double[]){NAN}, 1, 1}};
    /* A run without a row has no median, and a count and total of 0. */
    bool absent_is_zero = measure == MEASURE_COUNT || measure == MEASURE_TOTAL;
    for (enum side side = 0; absent_is_zero && side < SIDES; side++)
      samples[side]->zeros = rows->runs[side] - row->samples[side][MEASURE_COUNT].values.count;
    row->changes[measure] = change_between(sample_size(samples[BEFORE]) ? samples[BEFORE] : &absent,
                                           sample_size(samples[AFTER]) ? samples[AFTER] : &absent);
  }
}

static const char *verdict_of(const struct compared *row, struct row_terms terms) {
  if (!is_on(row, BEFORE) || !is_on(row, AFTER))
    return terms.only_medians ? "unknown" : is_on(row, AFTER) ? "new" : "gone";
  const struct change *changes = row->changes;
  int total = change_direction(&changes[MEASURE_TOTAL]);
  int each =
      change_direction(&changes[MEASURE_MEDIAN]) - change_direction(&changes[MEASURE_BANDWIDTH]);
  /* With fewer and longer launches, or more and shorter ones, a launch is other work than it was.
   */
  double more = changes[MEASURE_COUNT].share;
  if (each * more < 0 && fabs(more) > LEAST_REGROUPING)
    return !terms.lengths_differ || total == each ? direction_word(total) : "mixed";
  return each * total < 0 ? "mixed" : direction_word(each + total);
}

static int compare_rows(const void *left, const void *right) {
  const struct compared *a = *(struct compared *const *)left;
  const struct compared *b = *(struct compared *const *)right;
  double of_a = fabs(a->changes[MEASURE_TOTAL].after - a->changes[MEASURE_TOTAL].before);
  double of_b = fabs(b->changes[MEASURE_TOTAL].after - b->changes[MEASURE_TOTAL].before);
  of_a = isnan(of_a) ? 0 : of_a;
  of_b = isnan(of_b) ? 0 : of_b;
  return of_a != of_b ? COMPARE(of_b, of_a) : strcmp(a->key, b->key);
}

static bool grew(const struct compared *row, enum measure measure, double limit) {
  return row->changes[measure].beyond_noise && row->changes[measure].share > limit;
}

bool shares_a_kernel(const struct compared_rows *rows) {
  FOR_EACH (row, rows->tables[COMPARED_KERNELS].entries)
    if (is_on(*row, BEFORE) && is_on(*row, AFTER))
      return true;
  return false;
}

/* The variants of one name that are on one side only. */
struct unpaired_variants {
  const char *name;
  size_t count[SIDES];
  struct compared *last[SIDES];
};

/* An edit changes a program's hash. If one is left on each side, they are taken for the same. */
static void pair_edited_variants(struct compared_rows *rows, struct strings *warnings) {
  struct index names = {0};
  FOR_EACH (entry, rows->tables[COMPARED_VARIANTS].entries) {
    struct compared *row = *entry;
    if (is_worth_showing(row))
      continue;
    struct unpaired_variants *left =
        index_entry(&names, (const void *)&row->name, sizeof row->name, sizeof *left);
    enum side side = is_on(row, AFTER) ? AFTER : BEFORE;
    left->count[side]++;
    left->last[side] = row;
  }
  FOR_EACH (entry, names.entries) {
    struct unpaired_variants *left = *entry;
    if (left->count[BEFORE] == 1 && left->count[AFTER] == 1) {
      struct sample *before = left->last[BEFORE]->samples[BEFORE];
      memcpy(left->last[AFTER]->samples[BEFORE], before, MEASURES * sizeof *before);
      memset(before, 0, MEASURES * sizeof *before);
      continue;
    }
    OWNED char *name = short_kernel_name(left->name);
    APPEND(*warnings,
           format_text("Variants of %s that could not be paired: %zu before, and %zu after. They "
                       "are compared only as part of its sum.",
                       name, left->count[BEFORE], left->count[AFTER]));
  }
  index_free(&names);
}

void compared_rows_conclude(struct compared_rows *rows, struct row_terms terms,
                            struct strings *warnings) {
  pair_edited_variants(rows, warnings);
  for (enum compared_table table = 0; table < COMPARED_TABLES; table++) {
    FOR_EACH (entry, rows->tables[table].entries) {
      struct compared *row = *entry;
      compare_measures(rows, row);
      if (terms.only_medians) {
        change_withhold(&row->changes[MEASURE_COUNT]);
        change_withhold(&row->changes[MEASURE_TOTAL]);
        change_withhold(&row->changes[MEASURE_DEVICE]);
      }
      row->verdict = verdict_of(row, terms);
      row->regressed =
          (table == COMPARED_KERNELS || table == COMPARED_VARIANTS) && is_worth_showing(row) &&
          (grew(row, MEASURE_MEDIAN, terms.limit) || grew(row, MEASURE_TOTAL, terms.limit));
      rows->regressions += row->regressed;
    }
    SORT(rows->tables[table].entries, compare_rows);
  }
}

void compared_rows_free(struct compared_rows *rows) {
  for (enum compared_table table = 0; table < COMPARED_TABLES; table++) {
    FOR_EACH (entry, rows->tables[table].entries) {
      struct compared *row = *entry;
      for (size_t at = 0; at < (size_t)SIDES * MEASURES; at++)
        free(row->samples[at / MEASURES][at % MEASURES].values.items);
      free(row->details.items);
    }
    index_free(&rows->tables[table]);
  }
  FOR_EACH (renaming, rows->renamings) {
    free(renaming->names[BEFORE]);
    free(renaming->names[AFTER]);
  }
  free(rows->renamings.items);
  index_free(&rows->strings);
}
