/* Which DLLs a program would get, by Windows' usual order of search. */
#pragma once

#include "support/text.h"

struct needed_dlls {
  struct strings found;    /* paths */
  struct strings missing;  /* names */
  struct strings unusable; /* paths of those found that are damaged, or for another processor */
};

struct needed_dlls needed_dlls_find(const char *program);
void needed_dlls_free(struct needed_dlls *dlls);

/* In the system's own directory, as a new string. The file need not exist. */
char *path_in_system(const char *name, bool for_32_bits);
/* The directories of PATH. */
void add_path_directories(struct strings *directories);
