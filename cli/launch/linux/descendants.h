/* The launcher's living descendants, as /proc shows them. */
#pragma once

#include "cli/launch/watch.h"

#include <sys/types.h>

size_t descendants_count(void);
/* Adds what can be seen of them now, but for the process `except`. */
void descendants_sample(struct watch *watch, pid_t except);
