/* The state in which one thread turns a chunk's records into events. chunk_events.c goes through
 * the records, and commands.c takes those of commands. */
#pragma once

#include "merge/stream/event_list.h"
#include "merge/stream/plan.h"
#include "merge/timeline.h"

struct decoding {
  const struct query *query;
  const struct planned_chunk *planned;
  const struct source *source;
  bool source_is_shown;
  struct tick_scale scale;
  uint64_t thread;
  struct record record;
  struct event_list *list;
};

ALWAYS_INLINE struct interval span_of_record(const struct decoding *decoding) {
  const struct record *record = &decoding->record;
  int64_t start = timeline_time(&decoding->scale, record->start);
  int64_t end = timeline_time(&decoding->scale, record->start + record->duration);
  return (struct interval){start, MAX(start, end)};
}

ALWAYS_INLINE bool is_selected(const struct decoding *decoding, struct interval span) {
  return decoding->source_is_shown && span.end >= decoding->query->from &&
         span.start <= decoding->query->to;
}

static inline int64_t status_of(uint64_t field) {
  return field == GTAP_UNKNOWN ? 0 : gtap_to_signed(field);
}
