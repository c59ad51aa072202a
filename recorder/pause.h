/* `gputap pause` sets a flag in each live file. For processes yet to start, it also leaves an empty
 * file in the directory: RUN.paused or RUN.resumed. */
#pragma once

#include "base/os/names.h"
#include "format/format.h"

#include <stdbool.h>

void pause_marker_path(char path[PATH_MAX], const char *directory, const char *run, bool paused);

/* Whether the run is paused, by its marker or else `by_default`. */
bool pause_is_marked(const char *directory, const char *run, bool by_default);

/* The same for a file's process, which is not paused in a block of recorder/blocks.h. */
bool pause_applies(const char *directory, const struct gtap_header *header, bool by_default);

/* Sets the new result file's flag by that. */
void pause_inherit(const char *directory, bool by_default);
