#include "cli/runtimes/opencl/loader_choice.h"

#include "base/environment.h"
#include "base/files.h"
#include "cli/runtimes/opencl/linux/setup.h"
#include "format/errors.h"
#include "support/invocation.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

char *loader_resolve(const char *choice) {
  if (strcmp(choice, "system") == 0) {
    char *loader = capable_system_loader();
    OWNED char *remedy = loader ? NULL : loader_remedy();
    if (remedy)
      say("--opencl-loader: this system has no loader that supports layers. %s", remedy);
    return loader;
  }
  struct stat status;
  bool is_directory = stat(choice, &status) == 0 && S_ISDIR(status.st_mode);
  OWNED char *path = format_text("%s%s", choice, is_directory ? "/" OPENCL_LOADER_NAME : "");
  char *loader = realpath(path, NULL);
  if (!loader) {
    say("--opencl-loader: %s: %s; give 'system' or the path of a loader", path, strerror(errno));
  } else if (!loader_supports_layers(loader)) {
    say("--opencl-loader: %s cannot load layers", path);
    free(loader);
    return NULL;
  }
  return loader;
}

static bool put_first(const char *variable, const char *entry) {
  const char *before = variable_or(variable, "");
  OWNED char *list = format_text("%s%s%s", entry, *before ? ":" : "", before);
  return setenv(variable, list, 1) == 0;
}

/* This reaches callers that the library path does not: those with a loader of their own, or a
 * DT_RPATH. What the user preloads stays ahead, and a sanitizer need not be first for this. */
static bool preload(const char *loader) {
  const char *before = variable_or("LD_PRELOAD", "");
  OWNED char *list = format_text("%s%s%s", before, *before ? ":" : "",
                                 strpbrk(loader, " :") ? OPENCL_LOADER_NAME : loader);
  return setenv("LD_PRELOAD", list, 1) == 0 &&
         put_first("ASAN_OPTIONS", "verify_asan_link_order=0");
}

bool loader_put_first(const char *loader, const char *output, const char *run) {
  static const char *const names[] = {OPENCL_LOADER_NAME, "libOpenCL.so"};
  OWNED char *directory = format_text("%s/.loader-%s", output, run);
  if (strpbrk(directory, ":;")) {
    say("--opencl-loader needs an output directory with no ':' or ';' in its path");
    return false;
  }
  for (size_t at = 0; at < COUNT_OF(names); at++) {
    OWNED char *link = format_text("%s/%s", directory, names[at]);
    if (!make_directories(directory) || (symlink(loader, link) != 0 && errno != EEXIST)) {
      say("--opencl-loader: cannot make the link %s: %s", link, storage_error_text(errno));
      return false;
    }
  }
  return put_first("LD_LIBRARY_PATH", directory) && preload(loader);
}
