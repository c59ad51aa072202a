/* Opening files so that others may still read, rename and delete them. */
#pragma once

#include "base/os/windows/win32.h"

/* An existing file or directory. `flags` are CreateFile's. */
int open_existing(const char *path, DWORD access, DWORD flags);
/* Makes a private file whose name is `path`, with random letters for the XXXXXX at its end. */
int open_unique(char *path, DWORD flags);
void choose_unique_name(char *path);

/* A new string, without links. Some drives cannot tell. */
char *path_of_descriptor(int descriptor);
/* `path` is absolute. The second gives that of a name in it, as a new string. */
int open_directory(const char *path);
char *path_in(int directory, const char *name);

/* After a failure. A virus scanner holds each new file for a moment, so this waits a little, up to
 * a limit, if that may be the cause. Start with 0 attempts. */
bool should_try_again(unsigned *attempts);
