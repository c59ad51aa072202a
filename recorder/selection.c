#include "recorder/selection.h"

#include "options/job.h"
#include "recorder/clock.h"
#include "recorder/file/saving.h"
#include "recorder/file/storage.h"
#include "recorder/guest.h"
#include "recorder/recorder.h"

struct recording_window selection_window = {.length = UINT64_MAX, .is_unusual = true};

static const struct settings *chosen;
static uint64_t launches;
static uint64_t full_length;

static void restart_launch_count(void) {
  launches = 0;
}
AFTER_FORK(restart_launch_count);

void selection_start(const struct settings *settings) {
  chosen = settings;
  uint64_t elapsed = job_elapsed_ns();
  uint64_t opens = settings->values[OPTION_DELAY].number;
  uint64_t closes = opens + settings->values[OPTION_DURATION].number;
  uint64_t from = MAX(opens, elapsed);
  if (opens || settings->values[OPTION_DURATION].text) {
    selection_window.opens = result_header->base_ticks + recorder_ticks_in(from - elapsed);
    selection_window.length = UINT64_MAX - selection_window.opens;
  }
  if (settings->values[OPTION_DURATION].text)
    selection_window.length = closes > from ? recorder_ticks_in(closes - from) : 0;
  full_length = selection_window.length;
  selection_suspend(false);
}

void selection_suspend(bool suspend) {
  STORE_RELAXED(selection_window.length, suspend ? 0 : full_length);
  STORE_RELAXED(selection_window.is_unusual,
                suspend || full_length != UINT64_MAX || !clock_uses_counter);
}

static bool passes(enum option_id include, enum option_id exclude, const char *name,
                   bool (*match)(const char *patterns, const char *name)) {
  const char *included = chosen->values[include].text;
  const char *excluded = chosen->values[exclude].text;
  return (!included || match(included, name)) && !(excluded && match(excluded, name));
}

bool selection_wants_call(const char *name) {
  return !chosen->values[OPTION_DEVICE_ONLY].number &&
         passes(OPTION_CALLS, OPTION_EXCLUDE_CALLS, name, option_patterns_match);
}

bool selection_wants_kernel(const char *name) {
  return passes(OPTION_KERNELS, OPTION_EXCLUDE_KERNELS, name, option_patterns_match_kernel);
}

bool selection_takes_launch(void) {
  uint64_t skipped = chosen->values[OPTION_LAUNCH_SKIP].number;
  bool limited = chosen->values[OPTION_LAUNCH_COUNT].text;
  if (!skipped && !limited)
    return true;
  uint64_t launch = FETCH_ADD(launches, 1);
  return launch >= skipped &&
         (!limited || launch - skipped < chosen->values[OPTION_LAUNCH_COUNT].number);
}

void selection_count_filtered(void) {
  struct chunk_writer *writer = recorder_writer();
  if (!writer)
    return;
  FETCH_ADD(writer->header->filtered_commands, 1);
  /* Saving is also how a paused process with plain writes hears of `gputap resume`. */
  if (!result_file_is_mapped())
    saving_flush_if_due(clock_ticks());
}
