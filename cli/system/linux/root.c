#include "cli/system/linux/root.h"

#include "base/files.h"
#include "support/invocation.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_FILE = 1 << 20 };

/* Follows links as far as the path exists. NULL if they lead out of the root, as an absolute one
 * does: that would change this machine instead. */
static char *locate(struct root root, const char *path) {
  OWNED char *whole = format_text("%s%s", root.directory, path);
  for (size_t length = strlen(whole);;
       length = (size_t)((char *)memrchr(whole, '/', length) - whole)) {
    OWNED char *start = length ? must(strndup(whole, length)) : format_text("/");
    OWNED char *real = realpath(start, NULL);
    if (!real && length)
      continue;
    errno = EXDEV;
    bool inside =
        real && starts_with(real, root.directory) && strchr("/", real[strlen(root.directory)]);
    return inside ? format_text("%s%s", real, whole + length) : NULL;
  }
}

static bool failed_on(struct root root, const char *path) {
  say("cannot change %s%s: %s%s", root.directory, path,
      errno == EXDEV ? "a link in its path leads out of the root" : strerror(errno),
      errno == EACCES ? "; run this as root" : "");
  return false;
}

char *root_read(struct root root, const char *path) {
  OWNED char *real = locate(root, path);
  size_t length = 0;
  char *text = real ? read_file(real, LARGEST_FILE, &length) : NULL;
  if (text && (length == LARGEST_FILE || strlen(text) != length)) {
    free(text);
    return NULL;
  }
  return text;
}

bool root_has(struct root root, const char *path) {
  OWNED char *whole = format_text("%s%s", root.directory, path);
  return lstat(whole, &(struct stat){0}) == 0;
}

static bool make_parents(struct root root, const char *path, struct strings *made) {
  for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
    OWNED char *directory = must(strndup(path, (size_t)(slash - path)));
    OWNED char *real = locate(root, directory);
    if (real && mkdir(real, 0755) == 0 && chmod(real, 0755) == 0)
      strings_add(made, directory);
    else if (errno != EEXIST)
      return failed_on(root, directory);
  }
  return true;
}

bool root_write(struct root root, const char *path, const char *text, struct strings *made) {
  if (!make_parents(root, path, made))
    return false;
  OWNED char *real = locate(root, path);
  OWNED char *draft = real ? format_text("%s.XXXXXX", real) : NULL;
  int descriptor = draft ? mkstemp(draft) : -1;
  if (descriptor < 0)
    return failed_on(root, path);
  struct stat old;
  bool existed = stat(real, &old) == 0;
  FILE *out = must(fdopen(descriptor, "w"));
  bool written = (!existed || fchown(descriptor, old.st_uid, old.st_gid) == 0) &&
                 fchmod(descriptor, existed ? old.st_mode & 07777 : 0644) == 0 &&
                 fputs(text, out) >= 0 && fflush(out) == 0 && fsync(descriptor) == 0;
  if (fclose(out) == 0 && written && rename(draft, real) == 0)
    return true;
  failed_on(root, path);
  unlink(draft);
  return false;
}

bool root_remove(struct root root, const char *path) {
  OWNED char *real = locate(root, path);
  return (real && (unlink(real) == 0 || errno == ENOENT)) || failed_on(root, path);
}

void root_remove_if_empty(struct root root, const char *directory) {
  OWNED char *real = locate(root, directory);
  if (real)
    rmdir(real);
}
