#include "counters/cupti_places.h"

#include "base/environment.h"
#include "base/files.h"

#include <glob.h>
#include <limits.h>
#include <stdio.h>

struct place_search {
  cupti_candidate *try_one;
  void *context;
};

/* Newest first, since an older CUPTI works on a newer driver and not the other way round. */
static bool try_directory(struct place_search search, const char *root, const char *below) {
  char pattern[2 * PATH_MAX];
  snprintf(pattern, sizeof pattern, "%s%slibcupti.so.1[0-9]*", root, below);
  glob_t found = {0};
  glob(pattern, 0, NULL, &found);
  bool over = false;
  for (size_t at = found.gl_pathc; !over && at-- > 0;)
    over = search.try_one(found.gl_pathv[at], search.context);
  snprintf(pattern, sizeof pattern, "%s%s", root, below);
  if (!found.gl_pathc)
    search.try_one(pattern, search.context);
  globfree(&found);
  return over;
}

void cupti_look_around(const char *beside, cupti_candidate *try_one, void *context) {
  struct place_search search = {try_one, context};
  const char *toolkit = variable_or("CUDA_HOME", variable_or("CUDA_PATH", "/usr/local/cuda*"));
  if (*beside &&
      (try_directory(search, beside, "") || try_directory(search, beside, "../../cuda_cupti/lib/")))
    return;
  if (!try_one("libcupti.so.13", context) && !try_one("libcupti.so.12", context) &&
      !try_directory(search, toolkit, "/lib*/") &&
      !try_directory(search, toolkit, "/extras/CUPTI/lib64/"))
    try_directory(search, "/usr/lib", "/*-linux-gnu/");
}

char *nvidia_driver_version(void) {
  return read_file("/sys/module/nvidia/version", 64, NULL);
}
