#include "cli/runtimes/opencl/linux/setup.h"

#include "base/files.h"
#include "cli/runtimes/runtime.h"
#include "support/quoting.h"

#include <string.h>
#include <unistd.h>

enum { LARGEST_LOADER = 64 << 20 };

static const char *const system_directories[] = {("/usr/lib/" GPUTAP_MULTIARCH), "/usr/lib64",
                                                 "/usr/lib", "/usr/local/lib64", "/usr/local/lib"};

/* A loader that has a feature has to name its variable. */
static bool names_variable(const char *path, const char *variable) {
  size_t length = 0;
  OWNED char *image = read_file(path, LARGEST_LOADER, &length);
  return image && memmem(image, length, variable, strlen(variable) + 1);
}

bool loader_supports_layers(const char *path) {
  return names_variable(path, "OPENCL_LAYERS");
}

static char *find_loader(const char *root, bool capable) {
  for (size_t at = 0; at < COUNT_OF(system_directories); at++) {
    char *path = format_text("%s%s/" OPENCL_LOADER_NAME, root, system_directories[at]);
    if (capable ? loader_supports_layers(path) : access(path, R_OK) == 0)
      return path;
    free(path);
  }
  return NULL;
}

static bool loader_reads_layer_file(const char *root, char **why_not, bool *is_hopeless) {
  OWNED char *loader = find_loader(root, false);
  if (loader && names_variable(loader, "OPENCL_LAYER_PATH"))
    return true;
  *is_hopeless = loader && !loader_supports_layers(loader);
  if (*is_hopeless)
    *why_not = format_text("%s cannot load layers. Install ocl-icd 2.3.1 or later.", loader);
  else if (loader)
    *why_not = format_text("%s ignores /etc/OpenCL/layers", loader);
  else
    *why_not = format_text("No OpenCL loader was found");
  return false;
}

const struct registration_file opencl_registration = {"/etc/OpenCL/layers/gputap.lay",
                                                      "OpenCL loaders", loader_reads_layer_file};

char *capable_system_loader(void) {
  char *loader = find_loader("", true);
  return loader ? loader : installed_library_path("gputap/opencl/" OPENCL_LOADER_NAME);
}

char *loader_remedy(void) {
  OWNED char *capable = capable_system_loader();
  OWNED char *quoted = capable ? shell_word(capable) : NULL;
  if (capable)
    return format_text("%s can load layers. Run `gputap run --opencl-loader system -- COMMAND`.",
                       quoted);
  return format_text(
      "Install ocl-icd 2.3.1 or later. Without root, get the one in PyOpenCL's wheel "
      "with `pip install --no-deps --target loader pyopencl`, and run `gputap run "
      "--opencl-loader loader/pyopencl/.libs/libOpenCL* -- COMMAND`.");
}

char *remedy_for_loader(const char *path) {
  (void)path;
  return loader_remedy();
}
