#include "options/lists.h"

#include "base/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* A list has to fit in an environment variable. */
enum { LARGEST_LIST = 100 << 10 };

bool list_next(const char **list, char item[LONGEST_ITEM]) {
  const char *at = *list + strspn(*list, ", \t");
  size_t length = 0;
  for (bool escaped = false; *at && (*at != ',' || escaped); at++) {
    escaped = !escaped && *at == '\\';
    if (length < LONGEST_ITEM - 1)
      item[length++] = *at;
  }
  while (length && (item[length - 1] == ' ' || item[length - 1] == '\t'))
    length--;
  item[length] = '\0';
  *list = at;
  return length;
}

/* The length of the blank, no-break space or byte-order mark at `at`; else 0. */
static size_t blank_length(const char *at) {
  size_t mark = (size_t)(skip_byte_order_mark(at) - at);
  if (mark)
    return mark;
  return starts_with(at, "\xc2\xa0") ? 2 : *at == ' ' || *at == '\t';
}

char *list_from_lines(const char *text, size_t length) {
  char *list = strlen(text) == length ? calloc(length + 2, 1) : NULL;
  char *out = list;
  for (const char *at = text; list && *at; at += strspn(at, "\r\n")) {
    while (blank_length(at))
      at += blank_length(at);
    const char *end = at + strcspn(at, "\r\n");
    const char *kept = at;
    for (const char *next = at; *at != '#' && next < end;) {
      size_t blank = blank_length(next);
      next += blank ? blank : 1;
      kept = blank ? kept : next;
    }
    if (kept > at && out > list)
      *out++ = ',';
    out = mempcpy(out, at, (size_t)(kept - at));
    at = end;
  }
  return list;
}

char *list_read(const char *path, const char **problem) {
  size_t length = 0;
  char *text = read_file(path, LARGEST_LIST + 1, &length);
  *problem = text ? "a list may hold at most 100 KiB" : strerror(errno);
  if (!text || length > LARGEST_LIST) {
    free(text);
    return NULL;
  }
  char *list = list_from_lines(text, length);
  free(text);
  *problem = list ? "it lists nothing" : "it holds zero bytes, as UTF-16 does; save it as UTF-8";
  /* With @ first, it would be taken for a file's name when it is passed on. */
  if (list && *list == '@') {
    memmove(list + 1, list, strlen(list) + 1);
    *list = ',';
  }
  if (list && *list)
    return list;
  free(list);
  return NULL;
}
