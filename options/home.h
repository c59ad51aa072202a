/* A shell leaves the ~ of `--output=~/prof` as it is, and no shell reads a settings file. */
#pragma once

/* `path` with the home directory in place of a leading ~, ~USER, $HOME or ${HOME}. As in a shell,
 * it stays as it is if there is no such directory. A new string, or NULL without memory. */
char *home_expand(const char *path);

/* The same for an output name, in which the directory's percent signs must be doubled. */
char *home_expand_output_name(const char *pattern);
