#include "base/os/directories.h"
#include "cli/command.h"
#include "cli/doctor/machine.h"
#include "cli/runtimes/table.h"
#include "options/local_settings.h"
#include "options/output_name.h"
#include "report/json.h"
#include "report/terminal.h"

#include <string.h>

enum {
  SCHEMA = 1,
  VERDICT_WIDTH = 8,
  NAME_WIDTH = 12,
  DETAIL_COLUMN = 2 + VERDICT_WIDTH + NAME_WIDTH
};

static const struct {
  const char *name;
  enum style style;
} verdicts[VERDICT_COUNT] = {
    {"ok", STYLE_GOOD}, {"absent", STYLE_DIM}, {"warning", STYLE_WARNING}, {"error", STYLE_BAD}};

/* Those of the area that was examined last. */
static void print_checks(const struct terminal *terminal, const struct examination *examination) {
  putchar('\n');
  terminal_write(terminal, STYLE_BOLD,
                 examination->runtime ? examination->runtime->title : "Machine");
  putchar('\n');
  FOR_EACH (check, examination->checks) {
    if (check->runtime != examination->runtime)
      continue;
    OWNED char *verdict = format_text("  %-*s", VERDICT_WIDTH, verdicts[check->verdict].name);
    terminal_write(terminal, verdicts[check->verdict].style, verdict);
    printf("%-*s", NAME_WIDTH, check->name);
    terminal_paragraph(terminal, DETAIL_COLUMN, check->detail);
    if (check->remedy) {
      printf("%*s", DETAIL_COLUMN, "");
      terminal_paragraph(terminal, DETAIL_COLUMN, check->remedy);
    }
  }
}

static void print_json(const struct examination *examination, size_t errors) {
  struct json json = {.out = stdout, .expanded_depth = 2};
  json_open(&json, NULL, '{');
  json_unsigned(&json, "schema", SCHEMA);
  json_string(&json, "version", GPUTAP_VERSION);
  json_unsigned(&json, "errors", errors);
  json_open(&json, "checks", '[');
  FOR_EACH (check, examination->checks) {
    json_open(&json, NULL, '{');
    json_string(&json, "area", check->runtime ? runtime_name(check->runtime) : "machine");
    json_string(&json, "name", check->name);
    json_string(&json, "status", verdicts[check->verdict].name);
    json_string(&json, "detail", check->detail);
    json_string(&json, "remedy", check->remedy);
    json_close(&json, '}');
  }
  json_close(&json, ']');
  json_close(&json, '}');
}

static void release(struct examination *examination) {
  if (examination->scratch)
    os_remove_tree(examination->scratch);
  free(examination->scratch);
  FOR_EACH (check, examination->checks) {
    free(check->detail);
    free(check->remedy);
  }
  free(examination->checks.items);
}

static void examine_settings(struct examination *examination, const struct settings *settings) {
  char text[LOCAL_TEXT_SIZE];
  if (*settings->error)
    add_check(examination, "settings", VERDICT_ERROR, NULL, "%s", settings->error);
  if (local_settings_describe_used(settings, text))
    add_check(examination, "settings", VERDICT_OK, NULL, "%s", text);
  if (local_settings_describe_ignored(settings, text))
    add_check(examination, "settings", VERDICT_WARNING, NULL, "%s", text);
}

/* Text appears area by area, since a driver can take its whole time limit. Returns the errors. */
static size_t examine(struct examination *examination, const struct settings *settings,
                      bool as_text) {
  struct terminal terminal = terminal_for(stdout);
  if (as_text)
    puts("gputap " GPUTAP_VERSION);
  examine_settings(examination, settings);
  examine_machine(examination);
  if (as_text)
    print_checks(&terminal, examination);
  FOR_EACH_RUNTIME (runtime) {
    examination->runtime = runtime;
    runtime->examine(examination);
    if (as_text)
      print_checks(&terminal, examination);
  }
  size_t errors = 0;
  FOR_EACH (check, examination->checks)
    errors += check->verdict == VERDICT_ERROR;
  return errors;
}

static int doctor(struct invocation *invocation) {
  static const char *const formats[] = {"text", "json", NULL};
  size_t as_json = 0;
  uint64_t limit_s = PROBE_TIME_LIMIT_S;
  const char *limit = flag_value(invocation, "time-limit");
  char problem[OPTION_PROBLEM_SIZE] = "it must be at least 1";
  if (invocation->operands.count)
    return usage_error(invocation, "unexpected '%s'", invocation->operands.items[0]);
  if (limit && (!option_parse_count(limit, &limit_s, problem) || !limit_s))
    return usage_error(invocation, "--time-limit: %s", problem);
  if (!flag_choice(invocation, "format", formats, &as_json))
    return STATUS_USAGE;

  struct settings *settings = &invocation->settings;
  settings_load(settings, NULL);
  if (flag_value(invocation, "output"))
    settings_set(settings, OPTION_OUTPUT, flag_value(invocation, "output"), "--output");
  const char *output = settings->values[OPTION_OUTPUT].text;
  OWNED char *directory = must(output_name_expand(output ? output : "./" DEFAULT_OUTPUT));
  struct examination examination = {.output = directory,
                                    .limit_s = (unsigned)MIN(limit_s, INT32_MAX)};
  size_t errors = examine(&examination, settings, !as_json);
  if (as_json)
    print_json(&examination, errors);
  else
    printf("\n%zu %s found.\n", errors, plural(errors, "error", "errors"));
  release(&examination);
  return errors ? EXIT_FAILURE : EXIT_SUCCESS;
}

static const struct flag flags[] = {
    {"format", 0, "text|json", "by default, text"},
    {"output", 'o', "DIR", "the directory for results to check"},
    {"time-limit", 0, "SECONDS", "how long each probe may take (default: 20)"},
    {0},
};

const struct subcommand doctor_command = {
    .name = "doctor",
    .summary = "check that profiling works here",
    .usage = "[OPTION...]",
    .description =
        "Checks the collectors, runtimes, drivers, devices and output directory, and\n"
        "profiles a tiny job on each device. Exits 1 if it finds an error; a vendor that\n"
        "is absent is none. The output holds no secrets, and suits a bug report.",
    .examples = "  gputap doctor\n"
                "  gputap doctor -o results --format json\n",
    .flags = flags,
    .usage_status = STATUS_USAGE,
    .run = doctor,
};
