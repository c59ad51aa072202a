#include "cli/doctor/checks.h"

#include "analysis/describe.h"
#include "base/environment.h"
#include "base/files.h"
#include "report/summary.h"
#include "support/units.h"

#include <dlfcn.h>
#include <glob.h>
#include <grp.h>
#include <stdarg.h>
#include <sys/stat.h>
#include <unistd.h>

/* The output is meant for bug reports, and a home directory names its user. */
static char *without_home(const char *text) {
  const char *home = getenv("HOME");
  size_t length = home ? strlen(home) : 0;
  struct text result = {0};
  for (const char *at = text; *at; at++) {
    bool is_home = length > 1 && starts_with(at, home) && strchr("/ :", at[length]) &&
                   (at == text || strchr(" (:", at[-1]));
    text_add_bytes(&result, is_home ? "~" : at, 1);
    at += is_home ? length - 1 : 0;
  }
  return text_take(&result);
}

void add_check(struct examination *examination, const char *name, enum verdict verdict,
               const char *remedy, const char *format, ...) {
  char detail[4096];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(detail, sizeof detail, format, arguments);
  va_end(arguments);
  APPEND(examination->checks, (struct check){examination->area, name, verdict, without_home(detail),
                                             remedy ? without_home(remedy) : NULL});
}

static void load_collector(FILE *out, const void *context) {
  const char *const *path_and_entry = context;
  void *library = probe_open(out, path_and_entry[0]);
  if (library && !dlsym(library, path_and_entry[1]))
    probe_tell(out, "error", "it lacks %s", path_and_entry[1]);
}

char *check_collector(struct examination *examination, enum backend api, bool runtime_present) {
  const struct collector_spec *spec = &collector_specs[api];
  char *path = collector_path(api);
  if (!path) {
    add_check(examination, "collector", runtime_present ? VERDICT_WARNING : VERDICT_ABSENT, NULL,
              "this build has no %s, so it cannot profile %s", spec->file, spec->title);
    return NULL;
  }
  struct probe_result result =
      isolate(load_collector, (const char *[]){path, spec->entry_point}, examination->limit_s);
  const char *error = probe_error(&result);
  if (error) {
    add_check(examination, "collector", VERDICT_ERROR,
              "Install gputap again, or build it on this system.", "%s does not load: %s", path,
              error);
    free(path);
    path = NULL;
  } else {
    add_check(examination, "collector", VERDICT_OK, NULL, "%s", path);
  }
  probe_result_free(&result);
  return path;
}

void check_variable(struct examination *examination, enum backend api, const char *variable,
                    const char *separators) {
  OWNED char *value = must(strdup(variable_or(variable, "")));
  for (char *rest = value, *entry; (entry = strsep(&rest, separators));) {
    if (!*entry)
      continue;
    if (strchr(entry, '/') && access(entry, R_OK) != 0)
      add_check(examination, "variable", VERDICT_ERROR,
                "Check the path or the mount. `gputap env` prints what to set.",
                "%s names %s, which cannot be read", variable, entry);
    else
      add_check(examination, "variable", VERDICT_OK, NULL, "%s names %s%s", variable, entry,
                is_collector(entry, api) ? "" : ", another tool");
  }
}

size_t check_device_nodes(struct examination *examination, const char *pattern) {
  glob_t nodes = {0};
  glob(pattern, 0, NULL, &nodes);
  for (size_t at = 0; at < nodes.gl_pathc; at++) {
    const char *node = nodes.gl_pathv[at];
    struct stat status;
    const struct group *group = stat(node, &status) == 0 ? getgrgid(status.st_gid) : NULL;
    OWNED char *remedy =
        format_text("Join the group %s and log in again. In a container, add that group too.",
                    group ? group->gr_name : "that owns it");
    if (eaccess(node, R_OK | W_OK) == 0)
      add_check(examination, "device node", VERDICT_OK, NULL, "%s", node);
    else
      add_check(examination, "device node", VERDICT_ERROR, remedy, "you may not open %s", node);
  }
  size_t count = nodes.gl_pathc;
  globfree(&nodes);
  return count;
}

struct trial {
  const char *output;
  void (*job)(FILE *, const void *);
  const void *context;
};

/* The user's own filters must not hide the trial's kernel. */
static void run_trial(FILE *out, const void *context) {
  const struct trial *trial = context;
  for (enum option_id id = 0; id < OPTION_COUNT; id++)
    if (id != OPTION_CUPTI)
      unsetenv(option_specs[id].variable);
  setenv(CONFIG_VARIABLE, "/dev/null", 1);
  setenv(option_specs[OPTION_WRITES].variable, "auto", 1);
  OWNED char *output = escape_percent_signs(trial->output);
  setenv(option_specs[OPTION_OUTPUT].variable, output, 1);
  trial->job(out, trial->context);
}

static void judge_trial(struct examination *examination, const char *device,
                        const char *directory) {
  struct strings inputs = {0};
  strings_add(&inputs, directory);
  struct profile profile;
  struct summary summary;
  profile_open(&profile, &inputs, NULL);
  summary_compute(&summary, &profile, BY_NOTHING);
  const struct command_event *command = &summary.totals.first_of[OUTCOME_TIMED];
  if (summary.totals.commands[OUTCOME_TIMED] && !summary.diagnoses.count) {
    add_check(examination, "trial", VERDICT_OK, NULL, "profiled a %s of %s on %s",
              command_kind_names[command->kind], as_time((uint64_t)command->time.duration).text,
              device);
  } else {
    add_check(examination, "trial", VERDICT_ERROR,
              profile.sources.count && summary.diagnoses.count ? summary.diagnoses.items[0].remedy
                                                               : NULL,
              "a job ran on %s, but %s", device,
              profile.sources.count && summary.diagnoses.count
                  ? summary.diagnoses.items[0].message
                  : "the runtime did not load the collector");
  }
  summary_free(&summary);
  profile_close(&profile);
  strings_free(&inputs);
}

void check_trial(struct examination *examination, const char *device,
                 void (*job)(FILE *, const void *), const void *context) {
  if (!examination->scratch) {
    add_check(examination, "trial", VERDICT_WARNING, NULL,
              "not run on %s, since there is nowhere to write", device);
    return;
  }
  OWNED char *directory = format_text("%s/%zu", examination->scratch, examination->checks.count);
  struct probe_result result =
      isolate(run_trial, &(struct trial){directory, job, context}, examination->limit_s);
  const char *error = probe_error(&result);
  if (error)
    add_check(examination, "trial", VERDICT_ERROR,
              "Check whether the vendor's own samples run on this device.",
              "a tiny job on %s failed: %s", device, error);
  else
    judge_trial(examination, device, directory);
  probe_result_free(&result);
}
