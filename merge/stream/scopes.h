/* The stage of a walk that knows which ranges and steps each event is in. It narrows the selection
 * to those that the query asks for, and names the innermost range if that is wanted.
 * A command is where its launch was. docs/steps.md has the rules. */
#pragma once

#include "merge/query.h"
#include "merge/stream/event.h"

/* Initialise the first six members. */
struct scopes {
  struct profile *profile;
  const struct query *query;
  void (*deliver)(void *context, const struct event *event);
  void *context;
  struct named_range *current_range; /* as in a pass, as is the next; each may be NULL */
  bool (*passes_over)(const char *range);

  struct index threads;
  struct map in_flight;            /* the scopes of commands, by their number */
  ARRAY(struct kept_command) held; /* launches that a range may yet begin with */
  ARRAY(char) detail;
};

bool scopes_follow_ranges(const struct scopes *scopes);
/* Delivers it, now or later. It needs every range and command. Calls that were summed up cannot be
 * narrowed. */
void scopes_take(struct scopes *scopes, const struct event *event);
void scopes_free(struct scopes *scopes);
