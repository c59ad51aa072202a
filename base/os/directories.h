/* Directories, and those among them that another user cannot have planted. */
#pragma once

#include "base/os/files.h"

/* A new string. */
char *os_current_directory(void);
bool os_change_directory(const char *path);

/* Visits each name, in no order. */
bool os_list_directory(const char *path, void (*visit)(const char *name, void *context),
                       void *context);

/* Fails with EEXIST if the name is taken. */
bool os_make_directory(const char *path);
/* A private one. Replaces the XXXXXX at the end of `path`. */
bool os_make_unique_directory(char *path);
/* Only if it is empty. */
bool os_remove_directory(const char *path);
/* With all that is in it. Follows no link. */
void os_remove_tree(const char *path);

/* Where anyone may create files, as in /tmp, an entry is trusted only if it belongs to this user,
 * to root, or to the owner of the directory that it is in. */
bool os_is_planted(const struct file_status *directory, const struct file_status *entry);

/* In place of an errno value. */
enum { ERROR_PLANTED = 5001 };

/* Opens a directory by way of nothing planted, and makes it as `mkdir -p` does. What it makes where
 * anyone may create files gets `permissions`. With MAKE_NO_DIRECTORY, the directory must exist. */
enum { MAKE_NO_DIRECTORY = 0 };
int os_open_trusted_directory(const char *path, unsigned permissions);
