/* Where an output's name leads, by way of nothing that another user planted. */
#pragma once

#include "base/os/files.h"

struct target {
  char *path; /* its last part is no link, unless `is_descriptor` */
  bool exists;
  struct file_status status;
  bool is_in_public_place; /* a directory that everyone can write to */
  bool is_descriptor;      /* of some process, as /dev/stderr is */
  int own_descriptor;      /* or -1 */
};

/* Returns 0 or an error of format/errors.h. Free the path either way. */
int target_find(struct target *target, const char *name);
