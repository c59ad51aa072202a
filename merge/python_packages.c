#include "merge/python_packages.h"

#include "base/files.h"
#include "base/os/files.h"
#include "base/os/paths.h"

enum { DEEPEST_TARGET = 16, LARGEST_RECORD = 16 << 20 };

const char *from_package_on(const char *path) {
  const char *found = NULL;
  for (const char *at = path; (at = strstr(at, "-packages/")); found = at)
    at += strlen("-packages/");
  return found;
}

struct pip_target {
  struct profile *profile;
  const char *folder; /* with its last slash */
};

static bool is_noted(struct profile *profile, const char *path, size_t length) {
  return map_get(&profile->pip_paths, (uintptr_t)intern_bytes(&profile->strings, path, length));
}

static void note(struct profile *profile, const char *path) {
  map_put(&profile->pip_paths, (uintptr_t)intern(&profile->strings, path), profile);
}

/* Each line begins with the path of a file that pip installed. */
static void read_record(const char *path, void *context) {
  const struct pip_target *target = context;
  struct file_status status;
  if (!os_path_status(path, &status) || !status.is_regular)
    return;
  OWNED char *record = read_file(path, LARGEST_RECORD, NULL);
  char *rest = NULL;
  for (char *line = record ? strtok_r(record, "\n", &rest) : NULL; line;
       line = strtok_r(NULL, "\n", &rest)) {
    OWNED char *package = format_text("%s%.*s", target->folder, (int)strcspn(line, "/,"), line);
    note(target->profile, package);
  }
}

/* `name` is a part of the path. The folder before it is read when it is first asked about. */
static bool pip_has_installed(struct profile *profile, const char *path, const char *name) {
  OWNED char *folder = must(strndup(path, (size_t)(name - path)));
  if (!is_noted(profile, folder, strlen(folder)) && !strpbrk(folder, "*?[\\")) {
    note(profile, folder);
    OWNED char *records = format_text("%s*.dist-info/RECORD", folder);
    os_find_paths(records, read_record, &(struct pip_target){profile, folder});
  }
  size_t length = strcspn(name, "/");
  return length && is_noted(profile, path, strlen(folder) + length);
}

const char *from_python_package_on(struct profile *profile, const char *file) {
  const char *found = from_package_on(file);
  if (found || !os_is_absolute(file) || os_names_a_host(file) || !ends_with(file, ".py"))
    return found;
  const char *slash = strchr(file, '/');
  for (size_t depth = 0; slash && depth < DEEPEST_TARGET; depth++, slash = strchr(slash + 1, '/'))
    if (pip_has_installed(profile, file, slash + 1))
      return slash + 1;
  return NULL;
}

const char *package_of(struct profile *profile, const char *file) {
  const char *rest = file ? from_python_package_on(profile, file) : NULL;
  return rest ? intern_bytes(&profile->strings, rest, strcspn(rest, "/.")) : NULL;
}
