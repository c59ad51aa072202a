/* What the names in a formula stand for. */
#include "counters/amd_table.h"

#include <math.h>

struct evaluation {
  const struct amd_table *table;
  const struct amd_sample *sample; /* NULL to find out what is needed */
  struct amd_events needed;
};

static bool look_up(struct formula_word function, struct formula_word name, double *value,
                    void *context) {
  struct evaluation *evaluation = context;
  const struct amd_table *table = evaluation->table;
  const struct amd_sample *sample = evaluation->sample;
  bool is_units = formula_word_is(name, "compute_units");
  *value = 1;
  if (is_units || formula_word_is(name, "waves_per_unit")) {
    if (sample)
      *value = is_units ? sample->compute_units : sample->waves_per_unit;
    return !function.length;
  }
  size_t at = amd_entry_index(table, name);
  if (at == table->entry_count || !table->entries[at].counter.is_raw)
    return false;
  evaluation->needed.has[at] = true;
  if (sample)
    *value = function.length ? sample->events[at].peak : sample->events[at].total;
  return !function.length || formula_word_is(function, "peak");
}

static bool evaluate(struct evaluation *evaluation, size_t chip, const struct amd_counter *counter,
                     double *value) {
  if (chip >= evaluation->table->chip_count)
    return false;
  const char *formula =
      counter->is_raw ? counter->name : ((const struct amd_entry *)counter)->formulas[chip];
  return formula && formula_evaluate(formula, look_up, evaluation, value);
}

bool amd_formula_is_valid(const struct amd_table *table, const char *formula) {
  return formula_evaluate(formula, look_up, &(struct evaluation){.table = table}, &(double){0});
}

bool amd_add_events(const struct amd_table *table, size_t chip, const struct amd_counter *counter,
                    struct amd_events *events) {
  struct evaluation evaluation = {.table = table};
  bool available = evaluate(&evaluation, chip, counter, &(double){0});
  for (size_t at = 0; available && at < table->entry_count; at++)
    available = !evaluation.needed.has[at] || table->entries[at].ids[chip] != AMD_ABSENT;
  for (size_t at = 0; available && at < table->entry_count; at++)
    events->has[at] |= evaluation.needed.has[at];
  return available;
}

double amd_counter_value(const struct amd_table *table, size_t chip,
                         const struct amd_counter *counter, const struct amd_sample *sample) {
  double value = NAN;
  return evaluate(&(struct evaluation){.table = table, .sample = sample}, chip, counter, &value)
             ? value
             : NAN;
}

bool amd_visit_counters(const struct amd_table *table, const char *chip_name,
                        void (*visit)(const struct amd_counter *counter, void *context),
                        void *context) {
  size_t chip = amd_chip_index(table, chip_name);
  struct amd_events events = {0};
  for (int raw = 0; raw <= 1; raw++) {
    for (size_t at = 0; at < table->entry_count; at++) {
      const struct amd_counter *counter = &table->entries[at].counter;
      if (counter->is_raw == raw && amd_add_events(table, chip, counter, &events))
        visit(counter, context);
    }
  }
  return chip < table->chip_count;
}
