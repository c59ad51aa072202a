#include "counters/cupti_places.h"

#include "base/environment.h"
#include "base/files.h"
#include "base/os/names.h"
#include "base/os/paths.h"
#include "base/os/processes.h"

struct place_search {
  cupti_candidate *try_one;
  void *context;
};

static void keep_last(const char *path, void *last) {
  snprintf(last, PATH_MAX, "%s", path);
}

/* The files are named by year, so the last is the newest. A relative directory is passed over, as
 * it may be a stranger's. */
static bool try_directory(struct place_search search, const char *root, size_t length,
                          const char *below) {
  char directory[PATH_MAX];
  char pattern[PATH_MAX + sizeof CUPTI_FILES];
  char newest[PATH_MAX] = "";
  snprintf(directory, sizeof directory, "%.*s%s", (int)length, root, below);
  if (!length || !os_is_absolute(os_use_slashes(directory)))
    return false;
  snprintf(pattern, sizeof pattern, "%s" CUPTI_FILES, directory);
  os_find_paths(pattern, keep_last, newest);
  bool is_worth_naming = strcmp(below, "/") != 0;
  if (!*newest && is_worth_naming)
    search.try_one(directory, search.context);
  return *newest && search.try_one(newest, search.context);
}

static bool try_beside_program(struct place_search search) {
  char *program = os_executable_path();
  bool is_over =
      program && try_directory(search, program, (size_t)(base_name(program) - program), "");
  free(program);
  return is_over;
}

void cupti_look_around(const char *beside, cupti_candidate *try_one, void *context) {
  struct place_search search = {try_one, context};
  const char *toolkit = variable_or("CUDA_PATH", variable_or("CUDA_HOME", ""));
  bool is_over = try_directory(search, beside, strlen(beside), "") ||
                 try_directory(search, beside, strlen(beside), "../../cuda_cupti/bin/") ||
                 try_beside_program(search) ||
                 try_directory(search, toolkit, strlen(toolkit), "/extras/CUPTI/lib64/");
  for (const char *at = variable_or("PATH", ""); !is_over && *(at += strspn(at, ";"));
       at += strcspn(at, ";"))
    is_over = try_directory(search, at, strcspn(at, ";"), "/");
}

char *nvidia_driver_version(void) {
  return NULL;
}
