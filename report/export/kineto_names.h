/* HTA tells by its name what an event is. These are the names that make it agree with gputap. */
#pragma once

#include "merge/stream/event.h"

struct kineto_kind {
  const char *category;
  const char *launch; /* the name of the call that enqueues it */
  const char *name;   /* NULL for a kernel */
};

/* The command must be work. */
struct kineto_kind kineto_kind_of(const struct command *command);
/* A new string. */
char *kineto_command_name(const struct command *command);
/* Valid until the next use of `buffer`. */
const char *kineto_range_name(const char *name, struct text *buffer);
/* Such a range is a `cpu_op`, and HTA would take a span of its name on a queue for another. */
bool kineto_is_operator(const char *range);
/* For a call that waited for all work. */
const char *kineto_wait_name(const char *function);
