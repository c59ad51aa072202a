#include "base/files.h"

#include "base/macros.h"
#include "base/os/directories.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *read_descriptor(int descriptor, size_t limit, size_t *length) {
  char *text = NULL;
  size_t capacity = 0;
  for (*length = 0;;) {
    if (*length == capacity) {
      capacity = MIN(4 * capacity + 4096, limit);
      char *larger = realloc(text, capacity + 1);
      if (!larger)
        break;
      text = larger;
    }
    int64_t got = os_read(descriptor, text + *length, capacity - *length);
    if (got < 0)
      break;
    *length += (size_t)got;
    if (!got || *length == limit) {
      text[*length] = '\0';
      return text;
    }
  }
  free(text);
  return NULL;
}

char *read_file(const char *path, size_t limit, size_t *length) {
  int descriptor = os_open_stream(path);
  if (descriptor < 0)
    return NULL;
  size_t unwanted = 0;
  char *text = read_descriptor(descriptor, limit, length ? length : &unwanted);
  KEEPING_ERRNO(os_close(descriptor));
  return text;
}

const char *skip_byte_order_mark(const char *text) {
  static const char mark[] = "\xef\xbb\xbf";
  return starts_with(text, mark) ? text + strlen(mark) : text;
}

bool make_directories(const char *path) {
  int directory = os_open_trusted_directory(path, 0700);
  return directory >= 0 && os_close(directory);
}

bool is_windows_path(const char *path) {
  return *path && (starts_with(path + 1, ":/") || starts_with(path, "//"));
}

const char *base_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

bool starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool ends_with(const char *text, const char *suffix) {
  size_t length = strlen(text);
  return length >= strlen(suffix) && strcmp(text + length - strlen(suffix), suffix) == 0;
}

/* Not tolower(): a collector runs under whichever locale the program has set. */
char *in_lower_case(char *text) {
  for (char *at = text; *at; at++)
    if (*at >= 'A' && *at <= 'Z')
      *at = (char)(*at - 'A' + 'a');
  return text;
}

void make_safe_for_file_name(char *text) {
  static const char safe[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-";
  while (*(text += strspn(text, safe)))
    *text = '_';
}
