/* `readable-by`: who may read result files, and the directories that are made for them. */
#pragma once

#include "options/settings.h"

/* Opens the directory, making it if need be. Returns -1 and sets errno on failure. */
int result_directory_open(const char *path, const struct settings *settings);

/* Sets the permissions of a file that was just made, with mode 0600, in `directory`. */
void readers_admit(int file, int directory, const struct settings *settings);
