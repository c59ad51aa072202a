/* Sorted lists of events that wait in a scratch file, and come back a few at a time. */
#pragma once

#include "merge/stream/event_list.h"

enum { SPILL_WINDOW = 4096, SPILL_MOST_BYTES_IN_MEMORY = 16 << 20, EXTENT_CLASSES = 48 };

/* A zeroed struct with its directory is ready. */
struct spill_file {
  const char *directory;
  int descriptor;
  bool is_open;
  int error;        /* the first errno; nothing is written after it */
  bool lost_events; /* it could not be read back */
  uint64_t size;
  size_t bytes_in_memory; /* of the lists' windows and details, beyond the least window each */
  struct numbers free_extents[EXTENT_CLASSES]; /* their offsets, by the logarithm of their size */
};

struct spilled_list {
  uint64_t extent;
  unsigned extent_class;
  uint64_t next; /* the offset of the next event */
  uint64_t window_offset;
  ARRAY(char) window;
  size_t window_size;
  void *details; /* if they have stayed in memory */
  size_t bytes_in_memory;
};

/* Writes the list, which is then fit only to be freed. False, and the list unchanged, if it could
 * not. */
bool spill_write(struct spill_file *file, struct event_list *list, struct spilled_list *spilled);
/* The list's next event, valid until the one after it; NULL on an error. The caller counts them. */
struct event *spill_next(struct spill_file *file, struct spilled_list *spilled,
                         struct event_key *key);
/* Its room in the file is used again, so the file grows only with the lists that overlap. */
void spill_release(struct spill_file *file, struct spilled_list *spilled);
void spill_close(struct spill_file *file);
