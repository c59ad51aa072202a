#include "support/tools.h"

#include "base/environment.h"
#include "base/files.h"
#include "base/os/files.h"
#include "base/os/names.h"
#include "base/os/paths.h"
#include "support/listing.h"

#include <string.h>

enum { LONGEST_OUTPUT = 128 << 20 };

char *search_path(const char *name) {
  struct file_status status;
  if (strchr(name, '/'))
    return must(strdup(name));
  const char *directories = variable_or("PATH", OS_DEFAULT_PATH);
  char *without_permission = NULL;
  for (const char *at = directories; *name; at++) {
    size_t length = strcspn(at, OS_LIST_SEPARATOR);
    char *path = format_text("%.*s/%s", length ? (int)length : 1, length ? at : ".", name);
    bool is_file = os_path_status(path, &status) && !status.is_directory;
    if (is_file && os_may(MAY_EXECUTE, path)) {
      free(without_permission);
      return path;
    }
    if (is_file && !without_permission)
      without_permission = path;
    else
      free(path);
    if (!*(at += length))
      break;
  }
  return without_permission;
}

char *tool_find(const char *name, const char *const *patterns) {
  OWNED char *file = format_text("%s" OS_PROGRAM_SUFFIX, name);
  OWNED char *on_path = variable_or("PATH", NULL) ? search_path(file) : NULL;
  /* Not from the current directory, which may be a stranger's results. */
  if (on_path && !starts_with(on_path, "./") && os_may(MAY_EXECUTE, on_path))
    return must(strdup(on_path));
  struct strings matches = {0};
  for (; !matches.count && *patterns; patterns++)
    list_paths(*patterns, &matches);
  char *found = matches.count ? must(strdup(matches.items[matches.count - 1])) : NULL;
  strings_free(&matches);
  return found;
}

static void add_output(const char *bytes, size_t length, void *output) {
  text_add_bytes(output, bytes, length);
}

int run_into_text(struct helper_program program, struct text *output,
                  struct process_ending *ending) {
  program.take_output = add_output;
  program.context = output;
  program.most_output = LONGEST_OUTPUT;
  return os_run_helper(&program, ending);
}

char *tool_output(const char *const *words) {
  os_set_variable("DEBUGINFOD_URLS", NULL); /* LLVM's tools would ask those servers */
  struct text output = {0};
  struct process_ending ending;
  int error = run_into_text((struct helper_program){words[0], words, .with_errors = true}, &output,
                            &ending);
  if (error)
    text_add(&output, "%s cannot be run: %s", words[0], strerror(error));
  else if (ending.status || ending.signal)
    text_add(&output, "%s failed.", words[0]);
  return text_take(&output);
}
