#include "support/tools.h"

#include "base/environment.h"
#include "support/text.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LONGEST_OUTPUT = 128 << 20 };

char *tool_find(const char *name, const char *const *patterns) {
  for (const char *at = variable_or("PATH", ""); *(at += strspn(at, ":")); at += strcspn(at, ":")) {
    char *path = format_text("%.*s/%s", (int)strcspn(at, ":"), at, name);
    if (access(path, X_OK) == 0)
      return path;
    free(path);
  }
  char *found = NULL;
  for (; !found && *patterns; patterns++) {
    glob_t matches = {0};
    if (glob(*patterns, 0, NULL, &matches) == 0)
      found = must(strdup(matches.gl_pathv[matches.gl_pathc - 1]));
    globfree(&matches);
  }
  return found;
}

static int start(pid_t *child, const char *const *words, int output) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
  int error = posix_spawn(child, words[0], &actions, NULL, (char *const *)words, environ);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

char *tool_output(const char *const *words) {
  int ends[2];
  unsetenv("DEBUGINFOD_URLS"); /* LLVM's tools would ask those servers */
  pid_t child = 0;
  if (pipe2(ends, O_CLOEXEC) != 0)
    return format_text("%s cannot be run: %s", words[0], strerror(errno));
  int error = start(&child, words, ends[1]);
  close(ends[1]);
  struct text output = {0};
  char bytes[1 << 14];
  for (ssize_t got; output.length < LONGEST_OUTPUT &&
                    (got = TEMP_FAILURE_RETRY(read(ends[0], bytes, sizeof bytes))) > 0;)
    text_add_bytes(&output, bytes, (size_t)got);
  close(ends[0]);
  int status = 0;
  if (error)
    text_add(&output, "%s cannot be run: %s", words[0], strerror(error));
  else if (waitpid(child, &status, 0) == child && status)
    text_add(&output, "%s failed.", words[0]);
  return text_take(&output);
}
