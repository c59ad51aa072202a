/* The timeline's texts, each kept once and known by its number. A zeroed struct is empty.
 * Number 0 is no label: it stands for any text that came when there was no more room. */
#pragma once

#include "analysis/model/path.h"
#include "merge/stream/event.h"

enum label_kind {
  LABEL_KERNEL,
  LABEL_TRANSFER,
  LABEL_COMMAND,
  LABEL_CALL,
  LABEL_WAIT,
  LABEL_BUILD,
  LABEL_RANGE,
  LABEL_MARK,
  LABEL_NOT_RECORDED,
  LABEL_NOTE,
  LABEL_PROBLEM,
  LABEL_PATH, /* the first of one for each part */
  LABEL_KIND_COUNT = LABEL_PATH + PATH_PART_COUNT
};

struct label {
  uint32_t number;
  enum label_kind kind;
  char text[];
};

struct labels {
  struct map by_key;
  ARRAY(struct label *) all; /* from number 1 */
  size_t bytes[LABEL_KIND_COUNT];
};

uint32_t label_of_text(struct labels *labels, enum label_kind kind, const char *text);
uint32_t label_of_call(struct labels *labels, const struct function *function);
uint32_t label_of_command(struct labels *labels, const struct command *command);
uint32_t label_of_range(struct labels *labels, const struct event *range);
uint32_t label_of_omission(struct labels *labels, const struct event *omission);
/* These are 0 where there is nothing to say. */
uint32_t label_of_shape(struct labels *labels, const struct shape *shape);
uint32_t label_of_status(struct labels *labels, const struct event *call);
uint32_t label_of_no_return(struct labels *labels);
uint32_t label_of_no_end(struct labels *labels);
void labels_free(struct labels *labels);
