#include "cli/doctor/checks.h"

#include "analysis/describe.h"
#include "base/environment.h"
#include "base/files.h"
#include "base/os/names.h"
#include "base/os/paths.h"
#include "options/home.h"
#include "report/summary.h"
#include "support/units.h"

#include <stdarg.h>

/* The output is meant for bug reports, and a home directory names its user. */
static char *without_home(const char *text) {
  OWNED char *home = must(home_expand("~"));
  size_t length = strlen(home);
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
  APPEND(examination->checks,
         (struct check){examination->runtime, name, verdict, without_home(detail),
                        remedy ? without_home(remedy) : NULL});
}

struct probe_result list_devices(const struct examination *examination) {
  const struct runtime_support *runtime = examination->runtime;
  return RUN_PROBE(examination->limit_s, "devices", runtime_name(runtime), runtime->library);
}

char *check_collector(struct examination *examination, bool runtime_present) {
  const struct runtime_support *runtime = examination->runtime;
  char *path = collector_path(runtime);
  if (!path) {
    add_check(examination, "collector", runtime_present ? VERDICT_WARNING : VERDICT_ABSENT,
              BY_SYSTEM(NULL, "Unpack the whole zip: gputap.exe needs its lib folder."),
              "this build has no %s, so it cannot profile %s", runtime->collector, runtime->title);
    return NULL;
  }
  struct probe_result result =
      RUN_PROBE(examination->limit_s, "collector", runtime_name(runtime), path);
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

static void check_variable(struct examination *examination,
                           const struct runtime_variable *variable) {
  OWNED char *value = must(strdup(variable_or(variable->name, "")));
  const char *separators = variable->separator ? variable->separator : "";
  if (variable_takes_quotes(variable) && strchr(value, '"'))
    separators = "\"";
  for (char *rest = value, *entry; (entry = strsep(&rest, separators));) {
    if (!*entry)
      continue;
    if (strchr(os_use_slashes(entry), '/') && !os_may(MAY_READ, entry))
      add_check(examination, "variable", VERDICT_ERROR,
                "Check the path or the mount. `gputap env` prints what to set.",
                "%s names %s, which cannot be read", variable->name, entry);
    else
      add_check(examination, "variable", VERDICT_OK, NULL, "%s names %s%s", variable->name, entry,
                is_collector(entry, examination->runtime) ? "" : ", another tool");
  }
}

void check_variables(struct examination *examination) {
  FOR_EACH_VARIABLE (variable, examination->runtime)
    if (!variable->value)
      check_variable(examination, variable);
}

void check_runtime(struct examination *examination, const struct probe_result *listing,
                   bool has_device, const char *remedy) {
  const char *path = probe_value(listing, "path");
  const char *error = probe_error(listing);
  const char *version = probe_value(listing, "version");
  enum verdict verdict = has_device || listing->failure ? VERDICT_ERROR : VERDICT_ABSENT;
  if (!path)
    add_check(examination, "runtime", listing->failure ? VERDICT_ERROR : VERDICT_ABSENT, NULL, "%s",
              or_unknown(error));
  else if (error)
    add_check(examination, "runtime", verdict, remedy, "%s (%s) does not start: %s", path,
              version ? version : "version unknown", error);
  else
    add_check(examination, "runtime", VERDICT_OK, NULL, "%s (%s)", path,
              version ? version : "version unknown");
}

static void judge_trial(struct examination *examination, const char *device,
                        const char *directory) {
  struct strings inputs = {0};
  strings_add(&inputs, directory);
  struct profile profile;
  struct summary summary;
  profile_open(&profile, &inputs, NULL);
  summary_compute(&summary, &profile, &QUERY_ALL);
  const struct kept_command *first = &summary.totals->first_of[OUTCOME_TIMED];
  if (summary.totals->commands[OUTCOME_TIMED] && !summary.diagnoses.count) {
    add_check(examination, "trial", VERDICT_OK, NULL, "profiled a %s of %s on %s",
              command_kind_names[first->command.kind], as_time(event_ns(&first->event)).text,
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

void check_device(struct examination *examination, const char *device, size_t number,
                  const char *collector) {
  add_check(examination, "device", VERDICT_OK, NULL, "%s", device);
  if (!collector)
    return;
  if (!examination->scratch) {
    add_check(examination, "trial", VERDICT_WARNING, NULL,
              "not run on %s, since there is nowhere to write", device);
    return;
  }
  OWNED char *directory = format_text("%s/%zu", examination->scratch, examination->checks.count);
  struct figure place = as_plain(number);
  struct probe_result result =
      RUN_PROBE(examination->limit_s, "trial", runtime_name(examination->runtime), collector,
                place.text, directory);
  const char *error = probe_error(&result);
  if (error)
    add_check(examination, "trial", VERDICT_ERROR,
              "Check whether the vendor's own samples run on this device.",
              "a tiny job on %s failed: %s", device, error);
  else
    judge_trial(examination, device, directory);
  probe_result_free(&result);
}

void check_devices(struct examination *examination, const struct probe_result *listing,
                   const char *collector) {
  struct strings devices = {0};
  probe_values(listing, "device", &devices);
  for (size_t at = 0; at < devices.count; at++)
    check_device(examination, devices.items[at], at, collector);
  strings_free(&devices);
}
