#include "cli/system/linux/registration.h"

#include "base/files.h"
#include "cli/runtimes/table.h"
#include "support/invocation.h"

#include <string.h>
#include <sys/stat.h>

#define NOTICE "Written by `gputap system install`, and removed by `gputap system uninstall`."
#define BLOCK_START "# gputap: begin. " NOTICE "\n"
#define BLOCK_END "# gputap: end\n"

/* Every program loads these, root's too. In a sticky directory, only an entry's owner can swap it.
 */
static bool only_root_can_change(const char *library) {
  struct stat top;
  struct stat status;
  OWNED char *path = must(strdup(library));
  for (char *slash; (slash = strrchr(path, '/')); *slash = '\0') {
    if (stat("/", &top) != 0 || stat(path, &status) != 0)
      return false;
    bool others_write = status.st_mode & S_IWOTH || (status.st_mode & S_IWGRP && status.st_gid);
    if ((status.st_uid && status.st_uid != top.st_uid) ||
        (others_write && !(status.st_mode & S_ISVTX))) {
      say("%s can be changed by a user other than root, who could then run code as anyone: install "
          "gputap under a directory of root's",
          path);
      return false;
    }
  }
  return true;
}

bool system_plan_is_safe(const struct system_plan *plan) {
  FOR_EACH_RUNTIME (runtime) {
    const char *library = plan->runtimes[runtime->api].library;
    OWNED char *collector = collector_path(runtime);
    if ((library && !only_root_can_change(library)) ||
        (collector && !only_root_can_change(collector)))
      return false;
  }
  return true;
}

bool system_plan_is_possible(const struct system_plan *plan) {
  static const char plain[] =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._+-~";
  FOR_EACH_RUNTIME (runtime) {
    const char *seen = plan->runtimes[runtime->api].library;
    /* The four readers of these files have four ways of quoting, and pam_env has none. */
    if (seen && seen[strspn(seen, plain)]) {
      say("%s cannot be registered system-wide: install gputap under a path of letters, digits and "
          ". _ + - ~",
          seen);
      return false;
    }
  }
  return true;
}

void system_plan_free(struct system_plan *plan) {
  for (enum backend api = 0; api < API_COUNT; api++) {
    free(plan->runtimes[api].library);
    free(plan->runtimes[api].why_not_in_file);
  }
  FOR_EACH (variable, plan->variables)
    free(variable->value);
  free(plan->variables.items);
  FOR_EACH (file, plan->files)
    free(file->text);
  free(plan->files.items);
}

/* gputap goes last in a list, since ocl-icd hands only the first layer down to children. */
static char *profile_text(const struct system_plan *plan) {
  struct text text = {0};
  text_add(&text, "# " NOTICE "\n");
  FOR_EACH (variable, plan->variables) {
    const char *name = variable->name;
    if (variable->separator)
      text_add(&text, "case ${%s-} in *%s*) ;; *) export %s=\"${%s:+$%s%s}%s\" ;; esac\n", name,
               base_name(variable->value), name, name, name, variable->separator, variable->value);
    else
      text_add(&text, "export %s=\"${%s:-%s}\"\n", name, name, variable->value);
  }
  return text_take(&text);
}

/* Other drop-ins come after this one and win. The main file comes before it, so it is looked at. */
static char *systemd_text(const struct system_plan *plan, struct root root) {
  if (!root_has(root, "/etc/systemd"))
    return NULL;
  OWNED char *main_file = root_read(root, "/etc/systemd/system.conf");
  struct text text = {0};
  text_add(&text, "# " NOTICE "\n[Manager]\n");
  FOR_EACH (variable, plan->variables)
    if (!main_file || !environment_sets(main_file, variable->name))
      text_add(&text, "DefaultEnvironment=%s=%s\n", variable->name, variable->value);
  return text_take(&text);
}

static char *library_under(struct root root, const struct runtime_support *runtime) {
  OWNED char *path = dormant_collector_path(runtime);
  size_t skipped = strlen(root.directory);
  bool in_root = path && starts_with(path, root.directory) && path[skipped] == '/';
  return path ? must(strdup(path + (in_root ? skipped : 0))) : NULL;
}

static void plan_runtime(struct system_plan *plan, struct root root,
                         const struct runtime_support *runtime) {
  const struct registration_file *file = runtime->registration;
  struct planned_runtime *planned = &plan->runtimes[runtime->api];
  const char *library = planned->library = library_under(root, runtime);
  if (file) {
    planned->is_in_file =
        file->is_read(root.directory, &planned->why_not_in_file, &planned->is_hopeless);
    APPEND(plan->files, (struct own_file){file->path, file->readers,
                                          library ? format_text("%s\n", library) : NULL});
  }
  FOR_EACH_VARIABLE (variable, runtime)
    if (library && !planned->is_in_file)
      APPEND(plan->variables,
             (struct system_variable){variable->name, variable_entry(variable, library),
                                      variable->separator});
}

struct system_plan system_plan_make(struct root root) {
  struct system_plan plan = {0};
  FOR_EACH_RUNTIME (runtime)
    plan_runtime(&plan, root, runtime);
  APPEND(plan.files, (struct own_file){PROFILE_FILE, "login shells", profile_text(&plan)});
  APPEND(plan.files, (struct own_file){SYSTEMD_FILE, "services, after `systemctl daemon-reexec`",
                                       systemd_text(&plan, root)});
  return plan;
}

bool environment_sets(const char *text, const char *variable) {
  OWNED char *assignment = format_text("%s=", variable);
  for (const char *line = text; *(line += strspn(line, " \t\n")); line += strcspn(line, "\n"))
    if (*line != '#' && memmem(line, strcspn(line, "\n"), assignment, strlen(assignment)))
      return true;
  return false;
}

char *environment_without_registration(const char *text) {
  const char *start = strstr(text, BLOCK_START);
  const char *end = start ? strstr(start, BLOCK_END) : NULL;
  return end ? format_text("%.*s%s", (int)(start - text), text, end + strlen(BLOCK_END))
             : format_text("%s", text);
}

char *environment_with_registration(const char *text, const struct system_plan *plan) {
  OWNED char *others = environment_without_registration(text);
  struct text result = {0};
  text_add(&result, BLOCK_START);
  FOR_EACH (variable, plan->variables)
    if (!environment_sets(others, variable->name))
      text_add(&result, "%s=%s\n", variable->name, variable->value);
  text_add(&result, BLOCK_END "%s", others);
  return text_take(&result);
}
