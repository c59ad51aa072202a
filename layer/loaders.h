/* The loaders that have started the layer. Python's wheels bring their own, so there may be
 * several.
 *
 * A call on a driver's object goes to that driver through any loader, so most wrappers forward to
 * the first. The rest have a slot for each. Only one thread at a time may call these. */
#pragma once

#include "layer/driver.h"

#include <stdbool.h>

/* A loader that starts the layer with clInitLayerWithProperties calls clDeinitLayer at exit, and
 * forbids exit handlers. With any other, the layer needs them. */
void loaders_need_exit_handlers(void);
/* Any thread may call this. It does nothing if clDeinitLayer is to come in time. */
void loaders_at_exit(void (*handler)(void));

/* Returns the table to give a loader, and sets `*entries` to its length; or returns NULL if that
 * loader has one already, as when the layer is named twice. `path` may be NULL. */
const cl_icd_dispatch *loaders_add(const char *path, const cl_icd_dispatch *target,
                                   cl_uint *entries);
