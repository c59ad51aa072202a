#include "cli/launch/loader_choice.h"

#include "base/files.h"
#include "cli/command.h"
#include "cli/probe/opencl_setup.h"
#include "recorder/errors.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

char *loader_resolve(const char *choice) {
  if (strcmp(choice, "system") == 0) {
    char *loader = capable_system_loader();
    if (!loader)
      say("--opencl-loader: this system has no loader that supports layers; install ocl-icd 2.3.1 "
          "or later, or give a path");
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
  const char *before = getenv("LD_LIBRARY_PATH");
  OWNED char *path =
      before && *before ? format_text("%s:%s", directory, before) : format_text("%s", directory);
  return setenv("LD_LIBRARY_PATH", path, 1) == 0;
}
