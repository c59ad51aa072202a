/* Directories that another user cannot have planted.
 *
 * Where anyone may create files, as in /tmp, an entry is trusted only if it belongs to this user,
 * to root, or to the owner of the directory that it is in. */
#pragma once

#include <stdbool.h>
#include <sys/stat.h>

/* In place of an errno value. */
enum { ERROR_PLANTED = 5001 };

bool is_planted(const struct stat *directory, const struct stat *entry);

/* Like `mkdir -p`, and returns an O_PATH descriptor; or -1, and sets errno. What it makes where
 * anyone may create files gets `shared_mode`. With MAKE_NO_DIRECTORY, the directory must exist. */
#define MAKE_NO_DIRECTORY ((mode_t)0)
int open_trusted_directory(const char *path, mode_t shared_mode);

/* The same for a private directory, with no descriptor. */
bool make_directories(const char *path);
