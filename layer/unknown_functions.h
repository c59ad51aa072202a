/* Extension functions that enqueue work, and that the layer has no wrapper for. It cannot record
 * their commands, but it notes that they were called, so that reports do not take the device for
 * idle. */
#pragma once

/* What to hand the program in place of `real`. */
void *unknown_function_watch(const char *name, void *real);
