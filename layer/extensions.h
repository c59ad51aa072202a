/* Functions that a program looks up by name. They bypass the dispatch table, and each platform has
 * its own. */
#pragma once

#include "layer/driver.h"
#include "layer/slots.h"

/* Which revision of cl_khr_command_buffer a wrapper's parameters follow. */
enum extension_layout { LAYOUT_ANY, LAYOUT_EARLY, LAYOUT_REVISED };

struct extension {
  const char *name;
  enum extension_layout layout;
  any_function *real;
  const any_function *thunks;
};

/* What to hand the program in place of `real`. `platform` may be NULL. */
void *extension_wrap(cl_platform_id platform, const char *name, void *real);
