/* Different kernels can have one name. A variant is one of them. */
#pragma once

#include "merge/stream/event.h"

struct variant {
  struct variant_key {
    const char *name;
    struct kernel_origin origin;
    uint64_t registers; /* all that tells two apart where the runtime names no program */
  } key;
  const char *label;    /* what sets it apart from the others of its name */
  bool has_own_options; /* no other of its name was built with just those */
};

/* For a command that is a kernel. */
const struct variant *variant_of(struct index *variants, const struct command *command);
/* Sets each one's label, which it keeps in `strings`. */
void variants_label(struct index *variants, struct index *strings);
