/* The launcher's own result file: the command, how it ended, and what the launcher found out.
 * It merges like any other, so a report can explain a run long after. */
#pragma once

#include "cli/launch/supervise.h"
#include "format/encode.h"
#include "options/settings.h"

/* Returns 0 or an errno value. `arguments` ends with NULL. */
int launcher_file_open(const struct settings *settings, const char *run, char *const *arguments);
/* As when the command empties the output directory. */
bool launcher_file_is_gone(void);
void launcher_file_add_endings(const struct supervision *supervision, struct span span);
void launcher_file_add_diagnoses(const struct diagnoses *diagnoses);
