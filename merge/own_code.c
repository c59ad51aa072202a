#include "merge/own_code.h"

#include "base/files.h"
#include "base/os/paths.h"
#include "config/installed_code.def"
#include "merge/python_packages.h"
#include "options/lists.h"
#include "options/options.h"

/* In the names of the functions that nvcc and clang add for each kernel. */
#define STUB_MARK "__device_stub_"

static bool matches_any(const char *const *patterns, const char *text) {
  for (; *patterns; patterns++)
    if (os_pattern_matches(*patterns, text))
      return true;
  return false;
}

/* Names have no case on Windows, so its patterns are in lower case. */
static bool path_matches(const char *const *patterns, const char *path, bool by_name) {
  OWNED char *lower = lowered_if_of_windows(path);
  path = lower ? lower : path;
  return matches_any(patterns, by_name ? base_name(path) : path);
}

bool is_interpreter(const char *path) {
  return path_matches(interpreters, path, true);
}

static bool has_code_as_argument(const struct source *source) {
  const struct strings *words = &source->arguments;
  if (!source->executable || !is_interpreter(source->executable))
    return false;
  for (size_t at = 1; at < words->count && *words->items[at] == '-'; at++)
    if (words->items[at][1] != '-' && ends_with(words->items[at], "c"))
      return true;
  return false;
}

void own_code_choose(struct profile *profile, const char *patterns) {
  FOR_EACH (source, profile->sources) {
    if (!patterns)
      patterns = source_setting(*source, option_specs[OPTION_OWN_CODE].name);
    profile->has_code_as_argument |= has_code_as_argument(*source);
  }
  profile->own_code = patterns ? intern(&profile->strings, patterns) : NULL;
}

/* A project's folder often has the name of a package, and holds all the other packages too. So
 * within a package, only the folders from its own on count. */
bool own_code_names(const char *pattern, const char *path) {
  if (!path)
    return false;
  const char *in_package = from_package_on(path);
  OWNED char *parts = format_text("/%s/", in_package && *pattern != '/' ? in_package : path);
  int length = (int)strlen(pattern) - ends_with(pattern, "/");
  OWNED char *as_part = format_text("*/%.*s[/.]*", length, pattern);
  return os_pattern_matches(as_part, parts);
}

static bool is_claimed(const struct profile *profile, const char *path) {
  char pattern[LONGEST_ITEM];
  for (const char *rest = profile->own_code; rest && list_next(&rest, pattern);)
    if (own_code_names(pattern, path))
      return true;
  return false;
}

bool is_program(const char *path) {
  if (is_windows_path(path))
    return path_matches((const char *[]){"*.exe", NULL}, path, true);
  return *path == '/' && !strstr(base_name(path), ".so");
}

enum code_owner owner_of_library(const struct profile *profile, const char *path) {
  const char *name = base_name(path);
  if (is_runtime_frame(path, NULL))
    return OWNER_RUNTIME;
  if (is_interpreter(path))
    return OWNER_INTERPRETER;
  if (is_claimed(profile, path))
    return OWNER_USER;
  if (os_pattern_matches(own_command, path))
    return OWNER_RUNTIME;
  if (os_pattern_matches(gcc_openmp, name))
    return OWNER_GCC_OPENMP;
  /* A program is the user's wherever it is installed. */
  return !is_program(path) && (path_matches(installed_libraries, path, false) ||
                               path_matches(common_libraries, path, true))
             ? OWNER_OTHERS
             : OWNER_USER;
}

const char *after_result_type(const char *function) {
  const char *name = function;
  int depth = 0;
  for (const char *at = function; *at && (depth || *at != '('); at++) {
    depth += (*at == '<' || *at == '{') - (*at == '>' || *at == '}');
    if (!depth && starts_with(at, "operator"))
      break;
    if (!depth && *at == ' ')
      name = at + 1;
  }
  return name;
}

static bool is_in_library_namespace(const char *function) {
  const char *name = after_result_type(function);
  for (const char *const *space = library_namespaces; *space; space++)
    if (starts_with(name, *space) && starts_with(name + strlen(*space), "::"))
      return true;
  return false;
}

bool is_launch_stub(const char *function) {
  return function && starts_with(function, STUB_MARK "_Z");
}

/* The stub's name holds the kernel's mangled one, in which an identifier follows its length. */
bool is_kernel_of_stub(const char *function, const char *stub) {
  const char *name = function ? after_result_type(function) : "";
  size_t end = strcspn(name, "<(");
  size_t start = end;
  while (start && name[start - 1] != ':')
    start--;
  OWNED char *mangled = format_text("%zu%.*s", end - start, (int)(end - start), name + start);
  return end > start && strstr(stub, mangled);
}

static bool is_installed_source(const char *file) {
  return path_matches(installed_sources, file, false) ||
         (matches_any(header_suffixes, file) && matches_any(header_folders, file));
}

static enum code_owner owner_of_native(const struct profile *profile, const struct frame *frame) {
  enum code_owner owner = owner_of_library(profile, frame->library);
  if (frame->in_runtime || (frame->function && strstr(frame->function, STUB_MARK)))
    return OWNER_RUNTIME;
  if (owner != OWNER_USER)
    return owner;
  if (frame->file && is_claimed(profile, frame->file))
    return OWNER_USER;
  bool is_others = frame->function && (is_in_library_namespace(frame->function) ||
                                       strcmp(frame->function, "_start") == 0);
  if (is_others && !frame->file && is_claimed(profile, frame->library))
    return OWNER_USER;
  return is_others || (frame->file && is_installed_source(frame->file)) ? OWNER_OTHERS : OWNER_USER;
}

static bool is_script_of_pip(const struct frame *frame) {
  return os_pattern_matches("*/bin/*", frame->file) && !strchr(base_name(frame->file), '.') &&
         frame->function && strcmp(frame->function, "<module>") == 0;
}

bool starts_installed_program(const struct frame *frame) {
  return !frame->library && frame->file &&
         (is_script_of_pip(frame) || strcmp(frame->file, "<frozen runpy>") == 0 ||
          ends_with(frame->file, "/runpy.py"));
}

static enum code_owner owner_of_python(struct profile *profile, const struct frame *frame) {
  for (size_t at = 0; frame->function && at < COUNT_OF(worker_starts); at++)
    if (os_pattern_matches(worker_starts[at].file, frame->file) &&
        os_pattern_matches(worker_starts[at].function, frame->function))
      return OWNER_WORKER_START;
  bool is_own = is_claimed(profile, frame->file);
  if (*frame->file == '<')
    is_own = is_own || matches_any(typed_code, frame->file) ||
             (profile->has_code_as_argument && strcmp(frame->file, "<string>") == 0);
  else if (!is_own)
    is_own = !is_installed_source(frame->file) && !is_script_of_pip(frame) &&
             !from_python_package_on(profile, frame->file);
  return is_own ? OWNER_USER : OWNER_INTERPRETER;
}

enum code_owner owner_of_frame(struct profile *profile, const struct frame *frame) {
  if (frame->library)
    return owner_of_native(profile, frame);
  return frame->file ? owner_of_python(profile, frame) : OWNER_OTHERS;
}
