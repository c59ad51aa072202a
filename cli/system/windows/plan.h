/* What `gputap system install` puts in place.
 *
 * Every user's programs load these libraries, so they are copied to where only administrators can
 * change them. That also gives them a path that the OpenCL loader can read. */
#pragma once

#include "base/os/names.h"
#include "support/text.h"

#define INSTALLED_LIBRARIES OS_SETTINGS "/system"
#define ENVIRONMENT_KEY "SYSTEM\\CurrentControlSet\\Control\\Session Manager\\Environment"

struct library_copy {
  char *from; /* NULL if this gputap lacks it */
  char *to;
  const char *runtime;
};

/* A layer is the name of a value. A variable is a value whose text is the library. */
struct registry_entry {
  const char *key;
  const char *variable; /* NULL for a layer */
  char *library;
  const char *readers;
};

struct windows_plan {
  ARRAY(struct library_copy) copies;
  ARRAY(struct registry_entry) entries;
};

/* Says why and returns false, with nothing to free, unless `root` is this machine. */
bool plan_make(struct windows_plan *plan, const char *root);
void plan_free(struct windows_plan *plan);

bool copy_is_current(const struct library_copy *copy);
bool entry_is_in_place(const struct registry_entry *entry);
/* The other tool that the entry's variable names, as a new string; or NULL. */
char *entry_taken_by(const struct registry_entry *entry);
