/* The stage of a walk that knows which ranges and steps each event is in. It narrows the selection
 * to those that the query asks for, and names the range of each command if rows are split by that.
 * A command is where its launch was. docs/steps.md has the rules. */
#pragma once

#include "merge/query.h"
#include "merge/stream/event.h"

/* Initialise the first four members. */
struct scopes {
  struct profile *profile;
  const struct query *query;
  void (*deliver)(void *context, const struct event *event);
  void *context;

  struct index threads;
  struct map in_flight;            /* the scopes of commands, by their number */
  struct index known;              /* those scopes, each once */
  ARRAY(struct kept_command) held; /* launches that a range may yet begin with */
  ARRAY(char) detail;
};

/* Delivers it, now or later. It needs every range and command. Calls that were summed up cannot be
 * narrowed. */
void scopes_take(struct scopes *scopes, const struct event *event);
void scopes_free(struct scopes *scopes);
