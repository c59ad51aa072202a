#include "recorder/collector.h"

#include "base/environment.h"
#include "base/files.h"
#include "format/errors.h"
#include "options/job.h"
#include "options/local_settings.h"
#include "recorder/blocks.h"
#include "recorder/capture.h"
#include "recorder/dormant.h"
#include "recorder/guest.h"
#include "recorder/recorder.h"
#include "recorder/selection.h"
#include "recorder/stacks.h"

/* Set by the dormant front that loads this collector, to an address in the runtime. */
EXPORTED const void *gputap_woken_for;

static const struct collector *active;
static struct settings settings;
static struct recorder_client client;

static void describe_function(size_t number, const struct api_function *function) {
  struct field fields[FUNCTION_FIELDS] = {
      [FUNCTION_NUMBER] = number_field(number),
      [FUNCTION_NAME] = text_field(function->name),
      [FUNCTION_PARAMETERS] = text_field(function->parameters),
      [FUNCTION_TRAITS] = number_field(function->traits),
      [FUNCTION_OBJECT] = text_field(function->object),
  };
  recorder_describe(GTAP_FUNCTION, fields, COUNT_OF(fields));
}

void collector_add_constant(const struct api_constant *constant) {
  bool is_status = strcmp(constant->set, GTAP_STATUS_SET) == 0;
  struct field fields[CONSTANT_FIELDS] = {
      [CONSTANT_SET] = text_field(constant->set),
      [CONSTANT_VALUE] =
          number_field(is_status ? gtap_from_signed(constant->value) : (uint64_t)constant->value),
      [CONSTANT_NAME] = text_field(constant->name),
  };
  recorder_describe(GTAP_CONSTANT, fields, COUNT_OF(fields));
}

static void begin_file(void) {
  selection_forget_pauses();
  capture_show_in_header();
  for (size_t number = 0; number < active->function_count; number++)
    describe_function(number, &active->functions[number]);
  for (size_t at = 0; at < active->constant_count; at++)
    collector_add_constant(&active->constants[at]);
  if (active->runtime)
    recorder_note(GTAP_NOTE_RUNTIME, active->runtime);
}

enum call_interest collector_interest_in(const struct api_function *function) {
  if (function->traits & GTAP_CHATTY && !settings.values[OPTION_CHATTY_CALLS].number)
    return CALL_IGNORED;
  if (selection_wants_call(function->name))
    return CALL_LISTED;
  uint32_t has_other_records =
      GTAP_ENQUEUES | GTAP_WAITS | GTAP_BUILDS | GTAP_CREATES | GTAP_RELEASES;
  return function->traits & has_other_records ? CALL_TIMED : CALL_IGNORED;
}

enum call_interest collector_add_function(size_t number, const struct api_function *function) {
  describe_function(number, function);
  return collector_interest_in(function);
}

const struct settings *collector_settings(void) {
  return &settings;
}

const char *collector_pin_runtime(const void *caller) {
  const char *path = libraries_pin(caller);
  return path && ends_with(path, DORMANT_SUFFIX) ? libraries_pin(LOAD_RELAXED(gputap_woken_for))
                                                 : path;
}

static bool stay_passive(const char *reason) {
  guest_log("%s: intercepting nothing: %s", client.name, reason);
  return false;
}

/* A process outside a job has no rank, and is recorded. */
static bool is_chosen_rank(void) {
  const char *chosen = settings.values[OPTION_RANKS].text;
  uint64_t rank = job_from_environment().rank;
  return !chosen || rank == GTAP_UNKNOWN || option_ranges_include(chosen, rank);
}

static bool start(const struct collector *collector) {
  /* A setuid program must not write files where its caller says. */
  if (os_is_privileged())
    return false;
  active = collector;
  client = (struct recorder_client){.name = option_specs[OPTION_APIS].choices[collector->api],
                                    .describe = begin_file};
  if (LOAD_RELAXED(gputap_woken_for) && !variable_or(option_specs[OPTION_OUTPUT].variable, NULL))
    settings_load_selected(&settings);
  else
    settings_load(&settings, NULL);
  blocks_change_settings(&settings);
  guest_logs = settings.values[OPTION_LOG].number;
  if (*settings.error)
    guest_warn("%s; going on without it", settings.error);
  char ignored[LOCAL_TEXT_SIZE];
  if (local_settings_describe_ignored(&settings, ignored))
    guest_warn("%s", ignored);
  if (!settings_want_api(&settings, collector->api))
    return stay_passive("not among the chosen APIs");

  int error = recorder_start(&client, &settings);
  if (error == ERROR_MAX_TOTAL_SIZE) /* a marker tells of it */
    return stay_passive(storage_error_text(error));
  if (error) {
    enum option_id place = settings.values[OPTION_SPOOL].text ? OPTION_SPOOL : OPTION_OUTPUT;
    const char *output = settings.values[place].text;
    guest_warn("cannot write a result file in %s: %s. The program runs on, unprofiled; set %s to a "
               "writable directory with free space [output-unwritable]",
               output ? output : DEFAULT_OUTPUT, storage_error_text(error),
               option_specs[place].variable);
    return false;
  }
  if (settings.values[OPTION_PASSTHROUGH].number)
    return stay_passive("this is a control run");
  if (!is_chosen_rank())
    return stay_passive("not among the chosen ranks");
  selection_start(&settings);
  capture_start(&settings);
  stacks_start(&settings);
  block_steps_start(&collector->work);
  for (size_t number = 0; number < collector->function_count; number++)
    collector->interest[number] = (uint8_t)collector_interest_in(&collector->functions[number]);
  return true;
}

bool collector_start(const struct collector *collector) {
  struct guest_visit visit = guest_enter();
  bool started = start(collector);
  guest_leave(visit);
  return started;
}
