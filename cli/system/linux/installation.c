#include "cli/system/actions.h"

#include "base/files.h"
#include "cli/system/linux/registration.h"
#include "support/invocation.h"

#include <string.h>

/* The files and directories that gputap made, a line each, outer directories first. */
struct manifest {
  struct root root;
  struct strings made;
};

static struct manifest manifest_read(struct root root) {
  struct manifest manifest = {.root = root};
  OWNED char *text = root_read(root, MANIFEST_FILE);
  for (char *rest = text, *line; (line = strsep(&rest, "\n"));)
    if (*line == '/')
      strings_add(&manifest.made, line);
  return manifest;
}

static bool manifest_has(const struct manifest *manifest, const char *path) {
  FOR_EACH (made, manifest->made)
    if (strcmp(*made, path) == 0)
      return true;
  return false;
}

static bool manifest_save(struct manifest *manifest) {
  for (size_t saved = SIZE_MAX; saved != manifest->made.count;) { /* saving may make /etc */
    struct text text = {0};
    text_add(&text,
             "# What `gputap system install` made, and `gputap system uninstall` removes.\n");
    FOR_EACH (made, manifest->made)
      text_add(&text, "%s\n", *made);
    OWNED char *lines = text_take(&text);
    saved = manifest->made.count;
    if (!root_write(manifest->root, MANIFEST_FILE, lines, &manifest->made))
      return false;
  }
  return true;
}

/* A file is listed before it is made, so that an interrupted installation can be undone. */
static bool put(struct manifest *manifest, const char *path, const char *text) {
  OWNED char *old = root_read(manifest->root, path);
  if (old && strcmp(old, text) == 0)
    return true;
  if (!root_has(manifest->root, path) && !manifest_has(manifest, path))
    strings_add(&manifest->made, path);
  bool written = manifest_save(manifest) && root_write(manifest->root, path, text, &manifest->made);
  return written && manifest_save(manifest);
}

static bool is_clear_to_install(const struct system_plan *plan, const struct manifest *manifest,
                                const char *environment) {
  const char *directory = manifest->root.directory;
  FOR_EACH (file, plan->files) {
    if (root_has(manifest->root, file->path) && !manifest_has(manifest, file->path)) {
      say("%s%s is there already, and gputap did not write it; move it away first", directory,
          file->path);
      return false;
    }
  }
  if (!environment && root_has(manifest->root, ENVIRONMENT_FILE)) {
    say("%s" ENVIRONMENT_FILE
        " cannot be read as text, or is a link that leads nowhere or out of the root",
        directory);
    return false;
  }
  return true;
}

static bool install(const struct system_plan *plan, struct root root) {
  struct manifest manifest = manifest_read(root);
  OWNED char *before = root_read(root, ENVIRONMENT_FILE);
  OWNED char *after = environment_with_registration(before ? before : "", plan);
  bool done = is_clear_to_install(plan, &manifest, before);
  FOR_EACH (file, plan->files)
    done = done &&
           (file->text ? put(&manifest, file->path, file->text) : root_remove(root, file->path));
  done = done && put(&manifest, ENVIRONMENT_FILE, after);
  strings_free(&manifest.made);
  return done;
}

bool system_install(const char *directory) {
  struct root root = {directory};
  struct system_plan plan = system_plan_make(root);
  bool done = system_plan_is_possible(&plan) && (*directory || system_plan_is_safe(&plan)) &&
              install(&plan, root);
  system_plan_free(&plan);
  return done;
}

static bool restore_environment(struct manifest *manifest) {
  OWNED char *before = root_read(manifest->root, ENVIRONMENT_FILE);
  OWNED char *after = before ? environment_without_registration(before) : NULL;
  if (after && !*after && manifest_has(manifest, ENVIRONMENT_FILE))
    return root_remove(manifest->root, ENVIRONMENT_FILE);
  return !after || strcmp(before, after) == 0 ||
         root_write(manifest->root, ENVIRONMENT_FILE, after, &manifest->made);
}

bool system_uninstall(const char *directory) {
  struct root root = {directory};
  struct system_plan plan = system_plan_make(root);
  struct manifest manifest = manifest_read(root);
  bool done = restore_environment(&manifest);
  FOR_EACH (file, plan.files)
    done = done && (!manifest_has(&manifest, file->path) || root_remove(root, file->path));
  system_plan_free(&plan);
  done = done && (!root_has(root, MANIFEST_FILE) || root_remove(root, MANIFEST_FILE));
  strings_sort(&manifest.made);
  for (size_t at = manifest.made.count; done && at-- > 0;)
    root_remove_if_empty(root, manifest.made.items[at]);
  strings_free(&manifest.made);
  return done;
}
