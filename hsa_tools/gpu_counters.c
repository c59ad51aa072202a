#include "hsa_tools/gpu_counters.h"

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
static struct map by_agent;

/* A diagnosis quotes one note, so all that there is to say goes into it. */
struct counter_note {
  char text[4096];
};

/* `separator` goes between this and what is there already. */
PRINTF_LIKE(3)
static void add(struct counter_note *note, const char *separator, const char *format, ...) {
  size_t length = strlen(note->text);
  snprintf(note->text + length, sizeof note->text - length, "%s", length ? separator : "");
  length = strlen(note->text);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(note->text + length, sizeof note->text - length, format, arguments);
  va_end(arguments);
}

static void note_unknown_names(const struct amd_plan *plan) {
  struct counter_note names = {0};
  for (const struct amd_choice *choice = plan->choices; choice < plan->choices + plan->count;
       choice++)
    if (choice->verdict == AMD_UNKNOWN)
      add(&names, ", ", "%s (the nearest is %s)", choice->name, choice->nearest);
  if (*names.text)
    recorder_note(GTAP_NOTE_COUNTER_UNKNOWN, names.text);
}

static void explain_plan(const struct gpu_counters *counters, struct counter_note *missing) {
  const struct amd_plan *plan = &counters->plan;
  const char *chip = counters->agent->architecture;
  struct counter_note lacking = {0};
  struct counter_note later = {0};
  for (size_t at = 0; at < plan->count; at++) {
    if (plan->choices[at].verdict == AMD_UNAVAILABLE)
      add(&lacking, ", ", "%s", plan->choices[at].name);
    else if (plan->choices[at].verdict == AMD_PLANNED && plan->choices[at].pass)
      add(&later, ", ", "%s", plan->choices[at].name);
  }
  if (*lacking.text && counters->chip == table->chip_count)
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

static bool has_all(const struct gpu_counters *counters, const struct amd_counter *counter,
                    struct amd_events offered) {
  struct amd_events needed = offered;
  amd_add_events(table, counters->chip, counter, &needed);
  return memcmp(&needed, &offered, sizeof needed) == 0;
}

static void open_probe(struct gpu_counters *counters, size_t pass, struct counter_note *missing) {
  char problem[AMD_PROBLEM_SIZE] = "there was no memory for counters";
  struct amd_events events = amd_pass_events(table, counters->chip, &counters->plan, pass);
  counters->numbers = calloc(counters->plan.count, sizeof *counters->numbers);
  if (counters->numbers)
    counters->probe = probe_open(counters->agent, table, counters->chip, &events, problem);
  if (!counters->numbers || !counters->probe) {
    add(missing, "; ", "%s", problem);
    return;
  }
  struct counter_note refused = {0};
  for (size_t at = 0; at < counters->plan.count; at++) {
    const struct amd_choice *choice = &counters->plan.choices[at];
    const struct amd_counter *counter = choice->counter;
    if (choice->verdict != AMD_PLANNED || choice->pass != pass)
      continue;
    if (has_all(counters, counter, events))
      counters->numbers[at] =
          counter_describe(counter->name, counter->unit, counter->meaning, counter->bytes_each);
    else
      add(&refused, ", ", "%s", counter->name);
  }
  if (*refused.text)
    add(missing, "; ", "the installed aqlprofile does not offer %s on %s", refused.text,
        counters->agent->architecture);
}

static double known_or_nan(const struct agent *agent, int attribute) {
  uint64_t number = agent_number(agent->handle, attribute);
  return number == GTAP_UNKNOWN ? NAN : (double)number;
}

static void set_up(struct gpu_counters *counters, const char *list) {
  char problem[AMD_PROBLEM_SIZE] = "there was no memory for counters";
  const char *chip = counters->agent->architecture;
  table = table ? table : amd_table_open(problem);
  if (!table || !amd_plan_make(table, chip, list, &counters->plan)) {
    recorder_note(GTAP_NOTE_COUNTER_UNAVAILABLE, problem);
    return;
  }
  counters->chip = amd_chip_index(table, chip);
  counters->sample.compute_units =
      known_or_nan(counters->agent, HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT);
  counters->sample.waves_per_unit =
      known_or_nan(counters->agent, HSA_AMD_AGENT_INFO_MAX_WAVES_PER_CU);
  struct counter_note missing = {0};
  uint64_t pass = collector_settings()->values[OPTION_COUNTER_PASS].number;
  if (pass < counters->plan.passes)
    open_probe(counters, pass, &missing);
  note_unknown_names(&counters->plan);
  explain_plan(counters, &missing);
  if (*missing.text)
    recorder_note(GTAP_NOTE_COUNTER_UNAVAILABLE, missing.text);
  char passes[24];
  snprintf(passes, sizeof passes, "%zu", counters->plan.passes);
  if (counters->probe)
    recorder_note(NOTE_PASSES, passes);
}

struct gpu_counters *gpu_counters_of(const struct agent *agent) {
  const char *list = collector_settings()->values[OPTION_COUNTERS].text;
  if (!list || !agent || !agent->is_gpu || !guest_lock(&lock))
    return NULL;
  struct guest_visit visit = guest_enter();
  struct gpu_counters *counters = map_get(&by_agent, agent->id);
  if (!counters && (counters = calloc(1, sizeof *counters))) {
    counters->agent = agent;
    if (map_put(&by_agent, agent->id, counters)) {
      set_up(counters, list);
    } else {
      free(counters);
      counters = NULL;
    }
  }
  guest_leave(visit);
  guest_unlock(&lock);
  return counters && counters->probe ? counters : NULL;
}

/* The driver refuses nothing outright. Outside its profiling levels it may gate the counters'
 * clock, and then they stay at zero. */
static void explain_standstill(const struct agent *agent, const char *event) {
  char path[128];
  snprintf(path, sizeof path, "/sys/bus/pci/devices/%s/power_dpm_force_performance_level",
           agent->pci_address);
  char *level = read_file(path, 64, NULL);
  struct counter_note note = {0};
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

static bool take_sample(struct gpu_counters *counters) {
  hsa_status_t status = probe_read(counters->probe, &counters->sample);
  const char *still = NULL;
  for (size_t at = 0; !still && at < table->entry_count; at++)
    if (table->entries[at].never_zero && counters->sample.events[at].total == 0)
      still = table->entries[at].counter.name;
  if (status == HSA_STATUS_SUCCESS && !still)
    return true;
  if (EXCHANGE(counters->has_failed, true))
    return false;
  struct guest_visit visit = guest_enter();
  if (status == HSA_STATUS_SUCCESS) {
    explain_standstill(counters->agent, still);
  } else {
    char text[128];
    snprintf(text, sizeof text, "aqlprofile could not read a kernel's counters (status %#x)",
             (unsigned)status);
    recorder_note(GTAP_NOTE_COUNTER_UNAVAILABLE, text);
  }
  guest_leave(visit);
  return false;
}

size_t gpu_counters_read(struct gpu_counters *counters, struct kernel_reading *readings) {
  size_t count = 0;
  if (!take_sample(counters))
    return 0;
  for (size_t at = 0; at < counters->plan.count; at++) {
    if (!counters->numbers[at])
      continue;
    double value = amd_counter_value(table, counters->chip, counters->plan.choices[at].counter,
                                     &counters->sample);
    if (isfinite(value))
      readings[count++] = (struct kernel_reading){counters->numbers[at], value};
  }
  return count;
}

void gpu_counters_stop(bool gpus_are_idle) {
  if (!guest_lock(&lock))
    return;
  struct guest_visit visit = guest_enter();
  MAP_FOR_EACH (entry, &by_agent) {
    struct gpu_counters *counters = entry->value;
    if (gpus_are_idle)
      probe_close(counters->probe);
    amd_plan_free(&counters->plan);
    free(counters->numbers);
  }
  map_free_with_values(&by_agent);
  amd_table_free(table);
  table = NULL;
  guest_leave(visit);
  guest_unlock(&lock);
}
