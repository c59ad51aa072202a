/* A *block* is a stretch that a Python program profiles by itself, with `gputap.profile()`.
 * Importing the package names a directory in BLOCKS_VARIABLE. Collectors record there, paused
 * except in the blocks of their process or of its ancestors. cli/block/ makes a profile of each
 * block. */
#pragma once

#include "base/os/names.h"
#include "options/settings.h"

#define BLOCKS_VARIABLE "GPUTAP_BLOCKS_DIRECTORY"
#define BLOCKS_MARKER_SUFFIX ".blocks"

/* Replaces the settings that the variable overrides, if it is set. */
void blocks_change_settings(struct settings *settings);

/* A directory that exists while the process is in a block. False if the process is gone. */
bool blocks_marker_path(char path[PATH_MAX], const char *directory, uint32_t pid);

/* Whether that process, or an ancestor of it, is in a block. */
bool blocks_include(const char *directory, uint32_t pid);
