#include "recorder/pause_records.h"

#include "recorder/recorder.h"

static uint64_t last_id;
static uint64_t latest_end;

/* The beginning goes with the long records too, where a flight recorder keeps it longest. */
static void write_pause(const struct pause *pause, uint64_t end, bool is_over) {
  const struct field fields[PAUSE_FIELDS] = {[PAUSE_ID] = number_field(pause->id),
                                             [PAUSE_REASON] = number_field(pause->reason),
                                             [PAUSE_OVER] = number_field(is_over)};
  recorder_write_long(GTAP_PAUSE, (struct span){pause->start, end - pause->start}, fields,
                      COUNT_OF(fields));
}

static void begin(struct pause *pause, enum gtap_pause_reason reason, uint64_t ticks) {
  *pause = (struct pause){.id = FETCH_ADD(last_id, 1) + 1,
                          .reason = reason,
                          .start = ticks,
                          .earliest = ticks,
                          .latest = ticks};
  write_pause(pause, ticks, false);
}

void pause_end(struct pause *pause, uint64_t ticks) {
  if (!pause->id)
    return;
  uint64_t end = MAX(ticks, pause->latest);
  write_pause(pause, end, true);
  STORE_RELAXED(latest_end, MAX(latest_end, end));
  pause->id = 0;
}

uint64_t pause_latest_end(void) {
  return LOAD_RELAXED(latest_end);
}

void pause_cover(struct pause *pause, enum gtap_pause_reason reason, uint64_t ticks) {
  if (pause->id && pause->reason != reason)
    pause_end(pause, ticks);
  if (!pause->id)
    begin(pause, reason, ticks);
  /* A start that has been written cannot move, so another pause goes before it. */
  if (ticks < pause->earliest) {
    struct pause before;
    begin(&before, reason, ticks);
    pause_end(&before, pause->earliest);
    pause->earliest = ticks;
  }
  pause->latest = MAX(pause->latest, ticks);
}
