/* Finding and running other programs, with no shell in between. */
#pragma once

/* On PATH, else the last match of the first pattern that has one. A new string, or NULL. */
char *tool_find(const char *name, const char *const *patterns);

/* Both of its output streams, as a new string; and how it failed, if it did. `words` ends with
 * NULL.
 */
char *tool_output(const char *const *words);
