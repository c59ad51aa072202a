#include "cli/system/actions.h"

#include "base/files.h"
#include "cli/runtimes/table.h"
#include "cli/system/linux/registration.h"
#include "cli/system/status_lines.h"

#include <string.h>
#include <sys/stat.h>

static bool print_file(const char *path, const char *purpose, const char *actual,
                       const char *wanted) {
  return print_part(actual, actual && strcmp(actual, wanted) == 0, path, purpose);
}

static bool print_files(const struct system_plan *plan, struct root root, const char *environment) {
  bool whole = true;
  FOR_EACH (file, plan->files) {
    OWNED char *actual = root_read(root, file->path);
    whole &= !file->text || print_file(file->path, file->purpose, actual, file->text);
  }
  OWNED char *wanted = environment_with_registration(environment ? environment : "", plan);
  return print_file(ENVIRONMENT_FILE, "new logins, ssh commands and cron", environment, wanted) &&
         whole;
}

/* Such as "OpenCL, HSA and CUDA", as a new string. */
static char *runtimes_by_variable(const struct system_plan *plan) {
  struct text list = {0};
  const char *last = "";
  FOR_EACH_RUNTIME (runtime) {
    if (plan->runtimes[runtime->api].is_in_file)
      continue;
    text_separate(&list, ", ");
    text_add(&list, "%s", last);
    last = runtime->title;
  }
  text_separate(&list, " and ");
  text_add(&list, "%s", last);
  return text_take(&list);
}

static void print_coverage(const struct system_plan *plan, const char *environment) {
  FOR_EACH_RUNTIME (runtime) {
    const struct planned_runtime *planned = &plan->runtimes[runtime->api];
    if (planned->is_hopeless)
      print_line(STYLE_WARNING, "uncovered", "%s: %s", runtime->title, planned->why_not_in_file);
    else if (planned->why_not_in_file)
      print_line(STYLE_WARNING, "note", "%s, so %s is registered through the environment too.",
                 planned->why_not_in_file, runtime->title);
  }
  OWNED char *by_variable = runtimes_by_variable(plan);
  print_line(
      STYLE_WARNING, "uncovered",
      "%s in sessions and services that are already running, in containers, and wherever the "
      "environment is cleared, as by `env -i`.",
      by_variable);
  OWNED char *others = environment_without_registration(environment ? environment : "");
  FOR_EACH (variable, plan->variables)
    if (environment_sets(others, variable->name))
      print_line(STYLE_WARNING, "uncovered",
                 "%s%s: " ENVIRONMENT_FILE " sets it for another tool, and that is kept.",
                 variable->name, variable->separator ? ", outside login shells" : "");
}

/* Every user's GPU programs load the library, root's too. Returns whether it warned. */
static bool warn_of_access(struct root root, const char *library) {
  OWNED char *path = format_text("%s%s", root.directory, library);
  for (mode_t needed = S_IROTH; strlen(path) > strlen(root.directory); needed = S_IXOTH) {
    struct stat status;
    const char *problem = NULL;
    if (stat(path, &status) != 0)
      problem = "is not there: install gputap inside the root";
    else if (!(status.st_mode & needed))
      problem = "is closed to other users, whose programs cannot load gputap";
    else if (status.st_uid || (status.st_mode & S_IWOTH && !(status.st_mode & S_ISVTX)))
      problem =
          "can be changed by others than root, who could then run code in everyone's programs";
    if (problem) {
      print_line(STYLE_BAD, "warning", "%s %s.", path, problem);
      return true;
    }
    *strrchr(path, '/') = '\0';
  }
  return false;
}

static bool print_status(const struct system_plan *plan, struct root root) {
  if (!root_has(root, MANIFEST_FILE)) {
    puts("gputap is not registered system-wide.");
    return false;
  }
  OWNED char *environment = root_read(root, ENVIRONMENT_FILE);
  bool whole = print_files(plan, root, environment);
  if (!whole)
    print_line(STYLE_BOLD, "remedy", "Run `gputap system install` again.");
  print_coverage(plan, environment);
  for (enum backend api = 0; api < API_COUNT; api++)
    if (plan->runtimes[api].library && warn_of_access(root, plan->runtimes[api].library))
      break;
  return print_selection(root.directory) && whole;
}

bool system_print_status(const char *directory) {
  struct root root = {directory};
  struct system_plan plan = system_plan_make(root);
  bool whole = system_plan_is_possible(&plan) && print_status(&plan, root);
  system_plan_free(&plan);
  return whole;
}
