/* What totals.c and command_totals.c share. */
#pragma once

#include "analysis/totals/totals.h"

enum { RECENT_ROWS = 512 };

/* Where a command was counted last. It spares a look-up for each. */
struct recent_command {
  uint64_t serial;
  struct row *row;
  size_t configuration; /* its place in the row, or NO_CONFIGURATION */
  struct site *site;
};

#define NO_CONFIGURATION SIZE_MAX

static inline struct row_key key_for(const struct totals *totals, const struct source *source,
                                     const char *name) {
  enum grouping grouping = totals->grouping;
  return (struct row_key){.name = name,
                          .process = grouping == BY_PROCESS ? source->process : NULL,
                          .host = grouping == BY_HOST ? source->host : NULL,
                          .source = grouping == BY_SOURCE ? source : NULL};
}

static inline struct row *row_for(struct index *rows, const struct row_key *key) {
  return index_entry(rows, key, sizeof *key, sizeof(struct row));
}

static inline struct process_totals *process_of(const struct totals *totals,
                                                const struct event *event) {
  return &totals->processes[event->source->process->number];
}

void totals_count_command(void *state, const struct event *event);
