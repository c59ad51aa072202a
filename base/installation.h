#pragma once

/* The path of a data file under the share/gputap of the tree that this code was loaded from. A new
 * string, or NULL. */
char *installed_data_path(const char *name);
