#include "cli/system/registration.h"

#include "base/files.h"
#include "cli/command.h"
#include "cli/probe/opencl_setup.h"

#include <string.h>
#include <sys/stat.h>

#define NOTICE "Written by `gputap system install`, and removed by `gputap system uninstall`."
#define BLOCK_START "# gputap: begin. " NOTICE "\n"
#define BLOCK_END "# gputap: end\n"

static void add_variable(struct system_plan *plan, const char *name, const char *value,
                         char separator) {
  if (value)
    APPEND(plan->variables, (struct system_variable){name, must(strdup(value)), separator});
}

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
  for (enum backend api = 0; api < API_COUNT; api++) {
    OWNED char *collector = collector_path(api);
    if ((plan->libraries[api] && !only_root_can_change(plan->libraries[api])) ||
        (collector && !only_root_can_change(collector)))
      return false;
  }
  return true;
}

static bool find_libraries(struct system_plan *plan, struct root root) {
  static const char plain[] =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._+-~";
  size_t skipped = strlen(root.directory);
  for (enum backend api = 0; api < API_COUNT; api++) {
    OWNED char *path = dormant_collector_path(api);
    if (!path)
      continue;
    bool in_root = starts_with(path, root.directory) && path[skipped] == '/';
    const char *seen = plan->libraries[api] = must(strdup(path + (in_root ? skipped : 0)));
    /* The four readers of these files have four ways of quoting, and pam_env has none. */
    if (seen[strspn(seen, plain)]) {
      say("%s cannot be registered system-wide: install gputap under a path of letters, digits and "
          ". _ + - ~",
          seen);
      return false;
    }
  }
  return true;
}

bool system_plan_make(struct system_plan *plan, struct root root) {
  *plan = (struct system_plan){.loader = system_loader_under(root.directory)};
  if (!find_libraries(plan, root))
    return false;
  plan->loader_has_layers = plan->loader && loader_supports_layers(plan->loader);
  plan->loader_reads_directory = plan->loader && loader_reads_layer_directory(plan->loader);
  if (!plan->loader_reads_directory)
    add_variable(plan, collector_specs[API_OPENCL].variable, plan->libraries[API_OPENCL], ':');
  add_variable(plan, collector_specs[API_HSA].variable, plan->libraries[API_HSA], ' ');
  add_variable(plan, HSA_OLD_TOOLS_VARIABLE, plan->libraries[API_HSA] ? "1" : NULL, '\0');
  add_variable(plan, collector_specs[API_CUDA].variable, plan->libraries[API_CUDA], '\0');
  add_variable(plan, NVTX_VARIABLE, plan->libraries[API_CUDA], '\0');
  return true;
}

void system_plan_free(struct system_plan *plan) {
  for (enum backend api = 0; api < API_COUNT; api++)
    free(plan->libraries[api]);
  FOR_EACH (variable, plan->variables)
    free(variable->value);
  free(plan->variables.items);
  free(plan->loader);
}

static char *layer_text(const struct system_plan *plan, struct root root) {
  (void)root;
  return plan->libraries[API_OPENCL] ? format_text("%s\n", plan->libraries[API_OPENCL]) : NULL;
}

/* gputap goes last in a list, since ocl-icd hands only the first layer down to children. */
static char *profile_text(const struct system_plan *plan, struct root root) {
  (void)root;
  struct text text = {0};
  text_add(&text, "# " NOTICE "\n");
  FOR_EACH (variable, plan->variables) {
    const char *name = variable->name;
    if (variable->separator)
      text_add(&text, "case ${%s-} in *%s*) ;; *) export %s=\"${%s:+$%s%c}%s\" ;; esac\n", name,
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

const struct own_file own_files[OWN_FILE_COUNT] = {
    {LAYER_FILE, "OpenCL loaders", layer_text},
    {PROFILE_FILE, "login shells", profile_text},
    {SYSTEMD_FILE, "services, after `systemctl daemon-reexec`", systemd_text},
};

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
