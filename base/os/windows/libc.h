/* What gputap uses of glibc, and Windows' C library lacks or does otherwise. The build includes
 * this in every source. */
#pragma once

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#undef PATH_MAX
#define PATH_MAX 4096
#define NAME_MAX 255

/* Result files keep these numbers, so they are Linux's. Those up to 34 are the same already. */
#undef ENAMETOOLONG
#undef ENOTEMPTY
#undef ELOOP
#define ENAMETOOLONG 36
#define ENOTEMPTY 39
#define ELOOP 40
#define ESTALE 116
#define EDQUOT 122

#define strerror windows_error_text
char *windows_error_text(int error);

/* Equal items keep their order, as with glibc, so that reports are the same. */
#define qsort stable_sort
void stable_sort(void *items, size_t count, size_t size,
                 int (*compare)(const void *, const void *));

/* MinGW's tree is not balanced. */
#include "base/os/windows/search_tree.h"
#define tsearch tree_add
#define tfind tree_find
#define tdelete tree_remove
#define tdestroy tree_free

/* MinGW's own make -Wconversion warn of the branch for a float. */
#undef isfinite
#undef isnan
#undef signbit
#define isfinite __builtin_isfinite
#define isnan __builtin_isnan
#define signbit __builtin_signbit

static inline int fputc_unlocked(int byte, FILE *stream) {
  return _fputc_nolock(byte, stream);
}
#define fputs_unlocked fputs
#define fwrite_unlocked fwrite

char *strndup(const char *text, size_t most);
char *stpcpy(char *to, const char *from);
char *strsep(char **rest, const char *separators);
void *memmem(const void *bytes, size_t length, const void *wanted, size_t wanted_length);
void *memrchr(const void *bytes, int wanted, size_t length);
void *reallocarray(void *items, size_t count, size_t size);
