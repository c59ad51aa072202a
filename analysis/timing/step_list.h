/* When the host launched each of a process's steps. Long lists go on in a scratch file, so memory
 * does not follow the number of steps. */
#pragma once

#include "merge/timeline.h"

struct host_step {
  uint64_t number; /* from 1; 0 for none */
  struct interval span;
};

/* What all lists of a profile share. Initialise the first two members. */
struct step_store {
  struct profile *profile; /* it gets the error if the file fails */
  const char *directory;
  size_t blocks_in_memory;
  bool is_open;
  int descriptor;
  uint64_t size;
};

struct step_block {
  int64_t end;             /* of its last step */
  struct host_step *steps; /* NULL if they are in the file */
  uint64_t offset;
};

/* Initialise the first member. */
struct step_list {
  struct step_store *store;
  ARRAY(struct step_block) blocks; /* all are full */
  ARRAY(struct host_step) latest;
  /* The blocks that were read back last: commands may run many steps behind the host. */
  struct step_block recent[2];
};

/* Steps come in the order of their numbers. A moment that two of them claim stays with the first.
 */
void step_list_add(struct step_list *list, struct host_step step);
/* The first step that ends after that time, which may not have begun by then. */
struct host_step step_list_find(struct step_list *list, int64_t time);
/* Frees it, and leaves it ready for other steps. */
void step_list_clear(struct step_list *list);
void step_store_close(struct step_store *store);
