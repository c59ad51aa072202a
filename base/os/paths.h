/* Files by name. Paths are UTF-8 with `/` between their parts, on every system. */
#pragma once

#include <stdbool.h>

/* Rewrites a path as users type it into that form, and returns it. */
char *os_use_slashes(char *path);
/* The other way, as a new string: for a library that opens the file itself. */
char *os_native_path(const char *path);
/* The same for a runtime that is to load it by a variable. NULL if that could not read the name. */
char *os_loadable_path(const char *path);

/* False for bytes that are not UTF-8, on a system whose names are made of characters. */
bool os_can_spell(const char *text);
bool os_is_absolute(const char *path);
/* Whether merely looking for the file would contact a host that the path names. */
bool os_names_a_host(const char *path);
/* A new string. The file need not exist. */
char *os_absolute_path(const char *path);
/* Absolute and without links, as a new string. The file must exist. */
char *os_real_path(const char *path);

enum access_kind { MAY_FIND, MAY_READ, MAY_WRITE, MAY_EXECUTE };

bool os_may(enum access_kind kind, const char *path);
/* Whether a list gives others more or less access than the file's permissions show. */
bool os_has_access_list(const char *path);

static inline bool os_exists(const char *path) {
  return os_may(MAY_FIND, path);
}

/* Names are relative to an open directory. Renaming replaces `to` in one step. */
bool os_rename_in(int directory, const char *from, const char *to);
bool os_remove_in(int directory, const char *name);

/* Patterns are a shell's. In the first function, `*` matches a `/` too. */
bool os_pattern_matches(const char *pattern, const char *text);
/* Visits the paths that match, in sorted order. */
void os_find_paths(const char *pattern, void (*visit)(const char *path, void *context),
                   void *context);
