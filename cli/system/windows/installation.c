#include "cli/system/actions.h"

#include "base/files.h"
#include "base/os/directories.h"
#include "base/os/paths.h"
#include "base/os/windows/opening.h"
#include "cli/system/windows/plan.h"
#include "cli/windows/registry.h"
#include "support/invocation.h"
#include "support/listing.h"

#define OLD_SUFFIX ".old-"

static bool complain(const char *what, int error) {
  say("cannot change %s: %s%s", what, strerror(error),
      error == EACCES ? ". Use a prompt that was started as administrator" : "");
  return false;
}

/* A DLL that a program has loaded can be renamed, but not deleted until the machine restarts. */
static bool remove_library(const char *path) {
  if (os_remove_in(OS_CURRENT_DIRECTORY, path) || errno == ENOENT)
    return true;
  OWNED char *aside = format_text("%s" OLD_SUFFIX "XXXXXX", path);
  choose_unique_name(aside);
  if (!os_rename_in(OS_CURRENT_DIRECTORY, path, aside))
    return complain(path, errno);
  FREED wchar_t *wide = must(wide_path(aside));
  MoveFileExW(wide, NULL, MOVEFILE_DELAY_UNTIL_REBOOT);
  return true;
}

static void remove_old_libraries(void) {
  OWNED char *pattern = must(os_absolute_path(INSTALLED_LIBRARIES "/libgputap_*" OLD_SUFFIX "*"));
  struct strings paths = {0};
  list_paths(pattern, &paths);
  FOR_EACH (path, paths)
    os_remove_in(OS_CURRENT_DIRECTORY, *path);
  strings_free(&paths);
}

/* Written anew, so that it takes the directory's access list and not that of the original. */
static bool put_library(const struct library_copy *copy) {
  if (!copy->from) {
    say("this gputap has no %s; unpack it again", base_name(copy->to));
    return false;
  }
  size_t length = 0;
  OWNED char *bytes = read_file(copy->from, INT32_MAX, &length);
  if (!bytes)
    return complain(copy->to, errno);
  if (!remove_library(copy->to))
    return false;
  int file = os_open_in(OS_CURRENT_DIRECTORY, copy->to, OPEN_NEW_PUBLIC);
  int error = file >= 0 && os_write(file, bytes, length) ? 0 : errno;
  if (file >= 0)
    os_close(file);
  if (error)
    os_remove_in(OS_CURRENT_DIRECTORY, copy->to);
  return !error || complain(copy->to, error);
}

static bool change_entry(const struct registry_entry *entry, bool is_wanted) {
  OWNED char *other_tool = entry_taken_by(entry);
  if (other_tool || entry_is_in_place(entry) == is_wanted)
    return true;
  const char *name = entry->variable ? entry->variable : entry->library;
  int error = is_wanted ? registry_set(entry->key, name, entry->variable ? entry->library : NULL)
                        : registry_remove(entry->key, name);
  if (!is_wanted && !entry->variable)
    registry_remove_if_empty(entry->key);
  return !error || complain(entry->key, error);
}

/* Explorer then gives the new variables to the programs that it starts. */
static void announce_variables(void) {
  enum { PATIENCE_MS = 1000 };
  SendMessageTimeoutW(HWND_BROADCAST, WM_SETTINGCHANGE, 0, (LPARAM)L"Environment", SMTO_ABORTIFHUNG,
                      PATIENCE_MS, NULL);
}

bool system_install(const char *directory) {
  struct windows_plan plan;
  if (!plan_make(&plan, directory))
    return false;
  bool done = make_directories(INSTALLED_LIBRARIES) || complain(INSTALLED_LIBRARIES, errno);
  remove_old_libraries();
  FOR_EACH (copy, plan.copies)
    done = done && (copy_is_current(copy) || put_library(copy));
  FOR_EACH (entry, plan.entries)
    done = done && change_entry(entry, true);
  announce_variables();
  plan_free(&plan);
  return done;
}

bool system_uninstall(const char *directory) {
  struct windows_plan plan;
  if (!plan_make(&plan, directory))
    return false;
  bool done = true;
  FOR_EACH (entry, plan.entries)
    done = done && change_entry(entry, false);
  FOR_EACH (copy, plan.copies)
    done = done && remove_library(copy->to);
  remove_old_libraries();
  os_remove_directory(INSTALLED_LIBRARIES);
  os_remove_directory(OS_SETTINGS);
  announce_variables();
  plan_free(&plan);
  return done;
}
