#include "cli/system/windows/plan.h"

#include "base/files.h"
#include "base/os/paths.h"
#include "cli/runtimes/table.h"
#include "cli/windows/registry.h"
#include "support/invocation.h"

enum { LARGEST_LIBRARY = 256 << 20 };

static void add_copy(struct windows_plan *plan, const char *directory, const char *name,
                     const char *runtime) {
  APPEND(plan->copies, (struct library_copy){installed_library_path(name),
                                             format_text("%s/%s", directory, name), runtime});
}

static void add_runtime(struct windows_plan *plan, const char *directory,
                        const struct runtime_support *runtime) {
  OWNED char *dormant = dormant_name(runtime);
  OWNED char *path = format_text("%s/%s", directory, dormant);
  add_copy(plan, directory, runtime->collector, runtime->title);
  add_copy(plan, directory, dormant, runtime->title);
  if (runtime->registration) {
    APPEND(plan->entries,
           (struct registry_entry){runtime->registration->path, NULL, must(os_native_path(path)),
                                   runtime->registration->readers});
    return;
  }
  FOR_EACH_VARIABLE (variable, runtime)
    APPEND(plan->entries,
           (struct registry_entry){ENVIRONMENT_KEY, variable->name, must(os_native_path(path)),
                                   "new prompts and logins"});
}

bool plan_make(struct windows_plan *plan, const char *root) {
  OWNED char *directory = os_absolute_path(INSTALLED_LIBRARIES);
  *plan = (struct windows_plan){0};
  if (*root || !directory) {
    say("%s",
        *root ? "--root is not available on Windows" : "the variable ProgramFiles is not set");
    return false;
  }
  FOR_EACH_RUNTIME (runtime)
    add_runtime(plan, directory, runtime);
  return true;
}

void plan_free(struct windows_plan *plan) {
  FOR_EACH (copy, plan->copies) {
    free(copy->from);
    free(copy->to);
  }
  FOR_EACH (entry, plan->entries)
    free(entry->library);
  free(plan->copies.items);
  free(plan->entries.items);
}

bool copy_is_current(const struct library_copy *copy) {
  size_t lengths[2];
  OWNED char *wanted = copy->from ? read_file(copy->from, LARGEST_LIBRARY, &lengths[0]) : NULL;
  OWNED char *actual = read_file(copy->to, LARGEST_LIBRARY, &lengths[1]);
  return wanted && actual && lengths[0] == lengths[1] && memcmp(wanted, actual, lengths[0]) == 0;
}

bool entry_is_in_place(const struct registry_entry *entry) {
  if (entry->variable) {
    OWNED char *value = registry_text(entry->key, entry->variable);
    return value && _stricmp(value, entry->library) == 0;
  }
  struct strings layers = {0};
  bool is_there = false;
  registry_names(entry->key, false, &layers);
  FOR_EACH (layer, layers)
    is_there |= _stricmp(*layer, entry->library) == 0;
  strings_free(&layers);
  return is_there;
}

char *entry_taken_by(const struct registry_entry *entry) {
  return entry->variable && !entry_is_in_place(entry) ? registry_text(entry->key, entry->variable)
                                                      : NULL;
}
