#include "hsa_tools/meters.h"

#include "base/files.h"
#include "base/map.h"
#include "recorder/lock.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define NOTE_PASSES "counter-passes"

static struct guest_lock lock;
static struct amd_table *table;
static struct map meters;

/* A diagnosis quotes one note, so all that there is to say goes into it. */
struct note {
  char text[4096];
};

/* `separator` goes between this and what is there already. */
PRINTF_LIKE(3) static void add(struct note *note, const char *separator, const char *format, ...) {
  size_t length = strlen(note->text);
  snprintf(note->text + length, sizeof note->text - length, "%s", length ? separator : "");
  length = strlen(note->text);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(note->text + length, sizeof note->text - length, format, arguments);
  va_end(arguments);
}

static void note_unknown_names(const struct amd_plan *plan) {
  struct note names = {0};
  for (const struct amd_choice *choice = plan->choices; choice < plan->choices + plan->count;
       choice++)
    if (choice->verdict == AMD_UNKNOWN)
      add(&names, ", ", "%s (the nearest is %s)", choice->name, choice->nearest);
  if (*names.text)
    recorder_note(GTAP_NOTE_COUNTER_UNKNOWN, names.text);
}

static void explain_plan(const struct meter *meter, struct note *missing) {
  const struct amd_plan *plan = &meter->plan;
  const char *chip = meter->agent->architecture;
  struct note lacking = {0};
  struct note later = {0};
  for (size_t at = 0; at < plan->count; at++) {
    if (plan->choices[at].verdict == AMD_UNAVAILABLE)
      add(&lacking, ", ", "%s", plan->choices[at].name);
    else if (plan->choices[at].verdict == AMD_PLANNED && plan->choices[at].pass)
      add(&later, ", ", "%s", plan->choices[at].name);
  }
  if (*lacking.text && meter->chip == table->chip_count)
    add(missing, "; ", "gputap has no table of the counters of %s", chip);
  else if (*lacking.text)
    add(missing, "; ", "%s lacks %s", chip, lacking.text);
  const char *pass = collector_settings()->values[OPTION_COUNTER_PASS].text;
  if (*later.text && !pass)
    add(missing, "; ",
        "the counters need %zu passes on %s, so these were left out: %s (`gputap run --replay` "
        "gets them)",
        plan->passes, chip, later.text);
  if (plan->passes && collector_settings()->values[OPTION_COUNTER_PASS].number >= plan->passes)
    add(missing, "; ", "pass %s was asked for, and the last pass of these counters on %s is %zu",
        pass, chip, plan->passes - 1);
}

static bool has_all(const struct meter *meter, const struct amd_counter *counter,
                    struct amd_events offered) {
  struct amd_events needed = offered;
  amd_add_events(table, meter->chip, counter, &needed);
  return memcmp(&needed, &offered, sizeof needed) == 0;
}

static void open_probe(struct meter *meter, size_t pass, struct note *missing) {
  char problem[AMD_PROBLEM_SIZE] = "there was no memory for counters";
  struct amd_events events = amd_pass_events(table, meter->chip, &meter->plan, pass);
  meter->numbers = calloc(meter->plan.count, sizeof *meter->numbers);
  if (meter->numbers)
    meter->probe = probe_open(meter->agent, table, meter->chip, &events, problem);
  if (!meter->numbers || !meter->probe) {
    add(missing, "; ", "%s", problem);
    return;
  }
  struct note refused = {0};
  for (size_t at = 0; at < meter->plan.count; at++) {
    const struct amd_choice *choice = &meter->plan.choices[at];
    const struct amd_counter *counter = choice->counter;
    if (choice->verdict != AMD_PLANNED || choice->pass != pass)
      continue;
    if (has_all(meter, counter, events))
      meter->numbers[at] =
          counter_describe(counter->name, counter->unit, counter->meaning, counter->bytes_each);
    else
      add(&refused, ", ", "%s", counter->name);
  }
  if (*refused.text)
    add(missing, "; ", "the installed aqlprofile does not offer %s on %s", refused.text,
        meter->agent->architecture);
}

static double known_or_nan(const struct agent *agent, int attribute) {
  uint64_t number = agent_number(agent->handle, attribute);
  return number == GTAP_UNKNOWN ? NAN : (double)number;
}

static void set_up(struct meter *meter, const char *list) {
  char problem[AMD_PROBLEM_SIZE] = "there was no memory for counters";
  const char *chip = meter->agent->architecture;
  table = table ? table : amd_table_open(problem);
  if (!table || !amd_plan_make(table, chip, list, &meter->plan)) {
    recorder_note(GTAP_NOTE_COUNTER_UNAVAILABLE, problem);
    return;
  }
  meter->chip = amd_chip_index(table, chip);
  meter->sample.compute_units = known_or_nan(meter->agent, HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT);
  meter->sample.waves_per_unit = known_or_nan(meter->agent, HSA_AMD_AGENT_INFO_MAX_WAVES_PER_CU);
  struct note missing = {0};
  uint64_t pass = collector_settings()->values[OPTION_COUNTER_PASS].number;
  if (pass < meter->plan.passes)
    open_probe(meter, pass, &missing);
  note_unknown_names(&meter->plan);
  explain_plan(meter, &missing);
  if (*missing.text)
    recorder_note(GTAP_NOTE_COUNTER_UNAVAILABLE, missing.text);
  char passes[24];
  snprintf(passes, sizeof passes, "%zu", meter->plan.passes);
  if (meter->probe)
    recorder_note(NOTE_PASSES, passes);
}

struct meter *meter_of(const struct agent *agent) {
  const char *list = collector_settings()->values[OPTION_COUNTERS].text;
  if (!list || !agent || !agent->is_gpu || !guest_lock(&lock))
    return NULL;
  struct guest_visit visit = guest_enter();
  struct meter *meter = map_get(&meters, agent->id);
  if (!meter && (meter = calloc(1, sizeof *meter))) {
    meter->agent = agent;
    if (map_put(&meters, agent->id, meter)) {
      set_up(meter, list);
    } else {
      free(meter);
      meter = NULL;
    }
  }
  guest_leave(visit);
  guest_unlock(&lock);
  return meter && meter->probe ? meter : NULL;
}

/* The driver refuses nothing outright. Outside its profiling levels it may gate the counters'
 * clock, and then they stay at zero. */
static void explain_standstill(const struct agent *agent, const char *event) {
  char path[128];
  snprintf(path, sizeof path, "/sys/bus/pci/devices/%s/power_dpm_force_performance_level",
           agent->pci_address);
  char *level = read_file(path, 64, NULL);
  struct note note = {0};
  if (level && !starts_with(level, "profile_")) {
    level[strcspn(level, "\n")] = '\0';
    add(&note, "",
        "The counters stayed at zero at the power level \"%s\". Run `echo profile_standard | sudo "
        "tee %s`, and write %s to it afterwards",
        level, path, level);
    recorder_note(GTAP_NOTE_COUNTER_PERMISSION, note.text);
  } else {
    add(&note, "",
        "%s stayed at zero while a kernel ran on %s, so such readings were thrown away (another "
        "profiler may hold the counters)",
        event, agent->architecture);
    recorder_note(GTAP_NOTE_COUNTER_UNAVAILABLE, note.text);
  }
  free(level);
}

static bool take_sample(struct meter *meter) {
  hsa_status_t status = probe_read(meter->probe, &meter->sample);
  const char *still = NULL;
  for (size_t at = 0; !still && at < table->entry_count; at++)
    if (table->entries[at].never_zero && meter->sample.events[at].total == 0)
      still = table->entries[at].counter.name;
  if (status == HSA_STATUS_SUCCESS && !still)
    return true;
  if (EXCHANGE(meter->has_failed, true))
    return false;
  struct guest_visit visit = guest_enter();
  if (status == HSA_STATUS_SUCCESS) {
    explain_standstill(meter->agent, still);
  } else {
    char text[128];
    snprintf(text, sizeof text, "aqlprofile could not read a kernel's counters (status %#x)",
             (unsigned)status);
    recorder_note(GTAP_NOTE_COUNTER_UNAVAILABLE, text);
  }
  guest_leave(visit);
  return false;
}

size_t meter_read(struct meter *meter, struct reading *readings) {
  size_t count = 0;
  if (!take_sample(meter))
    return 0;
  for (size_t at = 0; at < meter->plan.count; at++) {
    if (!meter->numbers[at])
      continue;
    double value =
        amd_counter_value(table, meter->chip, meter->plan.choices[at].counter, &meter->sample);
    if (isfinite(value))
      readings[count++] = (struct reading){meter->numbers[at], value};
  }
  return count;
}

void meters_stop(bool gpus_are_idle) {
  if (!guest_lock(&lock))
    return;
  struct guest_visit visit = guest_enter();
  MAP_FOR_EACH (entry, &meters) {
    struct meter *meter = entry->value;
    if (gpus_are_idle)
      probe_close(meter->probe);
    amd_plan_free(&meter->plan);
    free(meter->numbers);
  }
  map_free_with_values(&meters);
  amd_table_free(table);
  table = NULL;
  guest_leave(visit);
  guest_unlock(&lock);
}
