#include "cupti_bridge/tracing.h"

#include "base/os/clocks.h"
#include "cupti_bridge/activities.h"
#include "cupti_bridge/buffers.h"
#include "cupti_bridge/calls.h"
#include "cupti_bridge/functions.h"
#include "cupti_bridge/launches.h"
#include "cupti_bridge/other_tools.h"
#include "recorder/file/storage.h"
#include "recorder/leftovers.h"
#include "recorder/lock.h"
#include "recorder/pause_records.h"

#include <inttypes.h>
#include <stdio.h>

enum {
  TICKS_BETWEEN_FLUSHES = 10,
  /* A short pause, as between two captured ranges, is not worth switching for. */
  FLUSHES_BEFORE_SWITCHING = 3,
  FLUSHES_BETWEEN_DOUBTS = 10,
};

enum tracing_state tracing_state;

/* It guards what follows. */
static struct guest_lock lock;
static bool needs_calls;
static bool has_been_on;
static bool must_stay_on;
static bool has_kernels; /* while it is on */
static unsigned flushes_in_state;
static uint64_t flushed_at; /* the tick before which no record is left in a finished buffer */
static struct pause loss;
static uint64_t contacts_at_yield;
static bool clock_was_changed;

/* In a forked child, a call into CUPTI can hang for good. */
static void stand_down(void) {
  tracing_state = TRACING_OVER;
  lock = (struct guest_lock){0};
}
AFTER_FORK(stand_down);

static enum tracing_state state(void) {
  return LOAD_RELAXED(tracing_state);
}

static bool lock_unless_over(void) {
  if (state() == TRACING_OVER || !guest_lock(&lock))
    return false;
  if (state() != TRACING_OVER)
    return true;
  guest_unlock(&lock);
  return false;
}

static void become(enum tracing_state next) {
  enum tracing_state before = state();
  /* tracing_fail takes no lock. */
  if (before != TRACING_OVER)
    COMPARE_EXCHANGE(tracing_state, &before, next);
  flushes_in_state = 0;
  if (next != TRACING_OVER)
    functions_switch(needs_calls && next != TRACING_OFF);
}

static void switch_kind(uint32_t kind, bool on) {
  int status = cupti_switch_kind(kind, on);
  if (status)
    guest_log("cuda: CUPTI refused to switch activity kind %u, with status %d", kind, status);
}

/* Memory records stay on in a pause, so that the totals are right after it. */
static int switch_work(bool on) {
  has_kernels = on;
  has_been_on |= on;
  int status = cupti_switch_kind(KIND_KERNEL, on);
  switch_kind(KIND_COPY, on);
  switch_kind(KIND_PEER_COPY, on);
  switch_kind(KIND_FILL, on);
  other_tools_count_own_kinds();
  return status;
}

static void note_once(bool *is_noted, const char *topic) {
  if (!*is_noted)
    recorder_note(topic, "");
  *is_noted = true;
}

static void note_switched_off(void) {
  static bool is_noted;
  note_once(&is_noted, GTAP_NOTE_SWITCHED_OFF);
}

static void note_refusal(int status) {
  char text[128];
  if (cupti_is_shared && status == STATUS_NOT_COMPATIBLE) {
    recorder_note(GTAP_NOTE_BUSY, "CUPTI through its older interface");
    return;
  }
  snprintf(text, sizeof text, "CUPTI version %u refused to trace kernels, with status %d",
           cupti_version, status);
  recorder_note(GTAP_NOTE_NO_CUPTI, text);
}

static void begin_loss(struct pause *pause, enum gtap_pause_reason reason) {
  uint64_t earliest = launches_earliest_awaited();
  uint64_t flushed = LOAD_RELAXED(flushed_at);
  pause_cover(pause, reason, MIN(earliest, flushed));
}

static void begin_yield(void) {
  static bool is_noted;
  contacts_at_yield = buffers_count().contacts;
  become(TRACING_YIELDED);
  begin_loss(&loss, GTAP_PAUSED_BY_OTHER_TOOL);
  note_once(&is_noted, GTAP_NOTE_OTHER_TOOL);
}

/* The other tool would go on filling our buffers, and then discard them as not its own. It also has
 * no use for two of our kinds. */
static void yield(bool saw_clock_change) {
  clock_was_changed = saw_clock_change;
  if (saw_clock_change && buffers_count().lent)
    cupti.ActivityFlushAll(FLUSH_FORCED);
  switch_kind(KIND_MEMORY, false);
  switch_kind(KIND_PEER_COPY, false);
  begin_yield();
}

static bool yields_to_clock(void) {
  bool is_changed = state() != TRACING_YIELDED && !other_tools_left_clock(cupti_now());
  if (is_changed)
    yield(true);
  return is_changed;
}

static void switch_on(void) {
  int status = switch_work(true);
  if (status)
    note_refusal(status);
  activities_expect_leftovers();
  STORE_RELAXED(flushed_at, clock_ticks());
  become(TRACING_ON);
}

static void switch_on_if_off(void) {
  if (state() == TRACING_OFF && !yields_to_clock())
    switch_on();
}

static void wake(void) {
  if (!lock_unless_over())
    return;
  if (state() == TRACING_ON)
    flushes_in_state = 0;
  switch_on_if_off();
  guest_unlock(&lock);
}

static bool is_paused(void) {
  return LOAD_RELAXED(result_header->paused) || !selection_covers(clock_ticks());
}

/* Opens or ends the pause in the file. That may call `wake`, so the lock must not be held. */
static bool follow_pause(void) {
  uint64_t now = 0;
  return !writer_if_recording(&now);
}

static bool calls_are_needed(const struct settings *settings) {
  static const enum option_id needing[] = {OPTION_COUNTERS, OPTION_LAUNCH_SKIP,
                                           OPTION_LAUNCH_COUNT};
  bool are_needed =
      !settings->values[OPTION_DEVICE_ONLY].number || settings->values[OPTION_STACKS].number;
  for (size_t at = 0; at < COUNT_OF(needing); at++)
    are_needed |= settings->values[needing[at]].text != NULL;
  return are_needed;
}

static int start_records(bool starts_paused) {
  int status = buffers_register();
  if (status)
    return status;
  switch_kind(KIND_MEMORY, true);
  return starts_paused ? 0 : switch_work(true);
}

static int start(bool starts_paused) {
  /* This first reading also sets CUPTI's clock up, which two threads must not do at once. */
  bool is_second = other_tools_came_first();
  int status = is_second ? 0 : start_records(starts_paused);
  if (status || (status = functions_start()))
    return status;
  other_tools_start();
  flushed_at = clock_ticks();
  needs_calls |= starts_paused || calls_are_needed(collector_settings());
  STORE_RELAXED(tracing_state, TRACING_ON);
  if (is_second) {
    clock_was_changed = !other_tools_left_clock(cupti_now());
    begin_yield();
  } else if (starts_paused) {
    become(TRACING_OFF);
    note_switched_off();
  } else {
    become(TRACING_ON);
  }
  return 0;
}

static void show_if_waking(void) {
  uint32_t is_waking = state() == TRACING_OFF && LOAD_RELAXED(result_header->paused);
  if (is_waking == LOAD_RELAXED(result_header->is_waking))
    return;
  STORE_RELAXED(result_header->is_waking, is_waking);
  storage_save_header_quickly();
}

int tracing_start(void) {
  selection_call_before_resuming(wake);
  bool starts_paused = follow_pause();
  if (!guest_lock(&lock))
    return -1;
  int status = start(starts_paused);
  guest_unlock(&lock);
  if (status)
    note_refusal(status);
  else if (starts_paused && !follow_pause())
    wake();
  show_if_waking();
  return status;
}

/* Returns whether CUPTI asked for a buffer or gave one back. */
static bool flush(void) {
  uint64_t started = clock_ticks();
  uint64_t contacts = buffers_count().contacts;
  buffers_flush();
  struct buffer_counts after = buffers_count();
  if (after.contacts != contacts || !after.lent)
    STORE_RELAXED(flushed_at, started);
  return after.contacts != contacts;
}

static bool yields_buffers(void) {
  bool are_taken = other_tools_have_buffers();
  if (are_taken)
    yield(false);
  return are_taken;
}

/* Kinds are switched off for every tool that uses the older interface. */
static bool may_stop_records(void) {
  return cupti_version >= CUPTI_THAT_STOPS_SAFELY && !must_stay_on && !launches_count().awaited &&
         !buffers_count().lent && !yields_buffers();
}

static void flush_while_on(void) {
  bool is_missed = !flush() && (launches_count().awaited || !needs_calls);
  if (is_missed && yields_buffers())
    return;
  if (other_tools_stopped_kinds()) {
    yield(false);
    return;
  }
  flushes_in_state = is_paused() ? flushes_in_state + 1 : 0;
  if (flushes_in_state && !needs_calls) { /* only its call tells if work belongs to a pause */
    needs_calls = true;
    become(TRACING_ON);
  }
  if (flushes_in_state >= FLUSHES_BEFORE_SWITCHING && selection_shows_pause(PAUSED_AT_ALL) &&
      !calls_are_running() && may_stop_records()) {
    switch_work(false);
    become(TRACING_OFF);
    note_switched_off();
  } else if (has_kernels && selection_is_past_launch_count() && may_stop_records()) {
    switch_kind(KIND_KERNEL, has_kernels = false);
    other_tools_count_own_kinds();
    note_switched_off();
  }
}

static void end_loss(void) {
  switch_kind(KIND_MEMORY, true);
  switch_on();
  pause_end(&loss, clock_ticks());
}

/* What the other tool has yet to collect goes to it first. */
static void take_back(void) {
  cupti.ActivityFlushAll(FLUSH_FORCED);
  buffers_give_up();
  launches_give_up();
  cupti_count_dropped();
  if (!other_tools_left_clock(cupti_now()))
    cupti.ActivityRegisterTimestampCallback(os_wall_ns);
  if (!other_tools_left_clock(cupti_now()) || buffers_register() != 0)
    return;
  leftovers_end_unknown_queue();
  end_loss();
}

/* Each flush costs the other tool a buffer. So there is none, except a rare one in case the test of
 * the buffers was wrong. */
static void look_while_yielded(void) {
  static bool had_finished;
  if (!clock_was_changed && ++flushes_in_state % FLUSHES_BETWEEN_DOUBTS == 0)
    cupti.ActivityFlushAll(0);
  bool has_finished = other_tools_have_finished(clock_was_changed);
  if (has_finished && had_finished)
    take_back();
  else if (!clock_was_changed && buffers_count().contacts != contacts_at_yield)
    end_loss();
  had_finished = has_finished && state() == TRACING_YIELDED;
}

void tracing_tick(void) {
  static unsigned ticks;
  bool is_flush_due = ++ticks % TICKS_BETWEEN_FLUSHES == 0;
  if (!follow_pause() && state() == TRACING_OFF)
    wake();
  if (!lock_unless_over())
    return;
  yields_to_clock();
  if (is_flush_due && state() == TRACING_ON)
    flush_while_on();
  else if (is_flush_due && state() == TRACING_YIELDED)
    look_while_yielded();
  else if (is_flush_due && state() == TRACING_OFF)
    flush();
  guest_unlock(&lock);
  show_if_waking();
}

static void note_missing_records(struct launch_counts before) {
  struct launch_counts after = launches_count();
  uint64_t accounted = after.submitted - after.awaited + buffers_count().dropped_records;
  char text[64];
  if (accounted >= before.submitted)
    return;
  snprintf(text, sizeof text, "%" PRIu64 " of %" PRIu64, before.submitted - accounted,
           before.submitted);
  recorder_note(GTAP_NOTE_TAKEN_OVER, text);
}

void tracing_end(void) {
  if (!lock_unless_over())
    return;
  struct launch_counts launches = launches_count();
  yields_to_clock();
  if (state() != TRACING_YIELDED || !clock_was_changed)
    buffers_flush_for_good();
  if (state() == TRACING_ON && !(launches_count().awaited && yields_buffers()))
    note_missing_records(launches);
  guest_unlock(&lock);
}

/* Copies and graphs are not awaited one by one, but they hold their buffer back. */
bool tracing_collect_until(uint64_t until) {
  if (!lock_unless_over())
    return false;
  yields_to_clock();
  bool is_on = state() == TRACING_ON;
  if (is_on)
    flush();
  uint64_t earliest = launches_earliest_awaited();
  bool any_left = earliest == UINT64_MAX ? buffers_count().lent : earliest <= until;
  guest_unlock(&lock);
  return is_on && any_left;
}

void tracing_flush(void) {
  if (tracing_has_records() && buffers_count().lent)
    buffers_flush();
}

void tracing_need_calls(void) {
  if (!guest_lock(&lock))
    return;
  if (!needs_calls) {
    needs_calls = true;
    become(state());
  }
  guest_unlock(&lock);
}

/* If tracing starts after a graph was instantiated, the body of a loop in it has one record for all
 * its rounds. */
void tracing_see_graph(bool is_conditional) {
  if ((!is_conditional && cupti_version >= CUPTI_THAT_RESTARTS_GRAPHS) || !lock_unless_over())
    return;
  must_stay_on = true;
  if (is_conditional || has_been_on)
    switch_on_if_off();
  guest_unlock(&lock);
}

void tracing_yield(void) {
  if (!lock_unless_over())
    return;
  yields_to_clock();
  guest_unlock(&lock);
}

void tracing_give_up(const char *tool) {
  calls_stop();
  if (!guest_lock(&lock))
    return;
  if (state() == TRACING_ON || state() == TRACING_OFF) {
    buffers_flush_for_good();
    switch_work(false);
    switch_kind(KIND_MEMORY, false);
  }
  if (state() != TRACING_OVER)
    cupti.Unsubscribe(cupti_subscriber);
  STORE_RELAXED(flushed_at, clock_ticks());
  become(TRACING_OVER);
  begin_loss(&loss, GTAP_PAUSED_BY_OTHER_TOOL);
  recorder_note(GTAP_NOTE_SOLE_TOOL, tool);
  guest_unlock(&lock);
}

void tracing_fail(void) {
  if (EXCHANGE(tracing_state, TRACING_OVER) != TRACING_OVER)
    begin_loss(&(struct pause){0}, GTAP_PAUSED_BY_FAILURE);
}
