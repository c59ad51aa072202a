#include "base/files.h"
#include "base/spelling.h"
#include "cli/command.h"
#include "cli/probe/probe.h"
#include "cli/runtimes/table.h"
#include "format/records.h"
#include "report/json.h"
#include "report/table.h"
#include "support/quoting.h"

#include <string.h>

struct chips {
  struct strings known;
  struct strings present;
  char *trouble; /* why a vendor's are not among them */
};

static const char *or_empty(const char *text) {
  return text ? text : "";
}

static bool makes_chip(const struct runtime_support *runtime, const char *chip) {
  return chip && runtime->chip_prefix && starts_with(chip, runtime->chip_prefix);
}

static void ask_for_chips(struct chips *chips, const struct runtime_support *runtime,
                          const struct counter_query *query) {
  struct probe_result result =
      RUN_PROBE(PROBE_TIME_LIMIT_S, "chips", runtime_name(runtime), or_empty(query->cupti));
  probe_values(&result, "known", &chips->known);
  probe_values(&result, "present", &chips->present);
  if (probe_error(&result) && !probe_value(&result, "known") && !chips->trouble)
    chips->trouble = result.failure
                         ? format_text("asking %s %s", runtime->counter_source, result.failure)
                         : format_text("%s", probe_error(&result));
  probe_result_free(&result);
}

static struct chips find_chips(const struct counter_query *query) {
  struct chips chips = {0};
  FOR_EACH_RUNTIME (runtime) {
    if (runtime->list_chips)
      ask_for_chips(&chips, runtime, query);
    if (makes_chip(runtime, query->chip))
      break;
  }
  FOR_EACH_RUNTIME (runtime) {
    if (query->chip || chips.present.count || !runtime->list_chips)
      continue;
    struct probe_result devices =
        RUN_PROBE(PROBE_TIME_LIMIT_S, "devices", runtime_name(runtime), runtime->library);
    probe_values(&devices, "chip", &chips.present);
    probe_result_free(&devices);
  }
  return chips;
}

/* Returns the chip as its vendor spells it, or NULL after saying what there is. */
static const char *choose_chip(const struct chips *chips, const char *given) {
  struct suggestion suggestion = {.typed = given                  ? given
                                           : chips->present.count ? chips->present.items[0]
                                                                  : NULL};
  FOR_EACH (chip, chips->known)
    if (suggestion.typed)
      suggestion_consider(&suggestion, *chip);
  if (suggestion.nearest && !suggestion.distance)
    return suggestion.nearest;
  OWNED char *known = shell_line(&chips->known);
  if (suggestion.typed)
    say("no counters are known for '%s'. They are for: %s", suggestion.typed, known);
  else
    say("no GPU was found here. Name a chip with --device: %s", known);
  if (chips->trouble)
    say("%s", chips->trouble);
  return NULL;
}

static void print_counters(const struct probe_result *result, const char *chip, bool as_json) {
  const struct column columns[] = {
      {"Counter", COLUMN_WHOLE, 0}, {"", COLUMN_NAME, 1}, {"Description", COLUMN_NAME, 0}};
  static const char *const keys[] = {"name", "note", "description"};
  struct terminal terminal = terminal_for(stdout);
  struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
  struct json json = {.out = stdout, .expanded_depth = 2};
  const char *passes = probe_value(result, "passes");
  FOR_EACH (line, result->lines) {
    char *rest = (char *)probe_line_value(*line, "counter");
    for (size_t at = 0, cells = rest ? COUNT_OF(keys) : 0; at < cells; at++)
      table_add(&table, strsep(&rest, "\t"));
  }
  if (!as_json) {
    printf("%s%s%s%s\n", chip, passes ? ": " : "", passes ? passes : "",
           !passes                    ? ""
           : strcmp(passes, "1") == 0 ? " pass"
                                      : " passes");
    table_finish(&table, &terminal);
    return;
  }
  json_open(&json, NULL, '{');
  json_string(&json, "chip", chip);
  json_unsigned(&json, "passes", passes ? strtoull(passes, NULL, 10) : GTAP_UNKNOWN);
  json_open(&json, "counters", '[');
  for (size_t cell = 0; cell < table.cells.count;) {
    json_open(&json, NULL, '{');
    for (size_t at = 0; at < COUNT_OF(keys); at++)
      json_string(&json, keys[at], table.cells.items[cell++]);
    json_close(&json, '}');
  }
  json_close(&json, ']');
  json_close(&json, '}');
  strings_free(&table.cells);
}

static bool show_counters(const struct counter_query *query, bool as_json) {
  const char *api = NULL;
  FOR_EACH_RUNTIME (runtime)
    if (!api && makes_chip(runtime, query->chip))
      api = runtime_name(runtime);
  struct probe_result result =
      RUN_PROBE(PROBE_TIME_LIMIT_S, "counters", api, or_empty(query->cupti), query->chip,
                or_empty(query->list));
  bool sound = !probe_error(&result);
  if (sound)
    print_counters(&result, query->chip, as_json);
  else
    say("%s", probe_error(&result));
  fflush(stdout);
  FOR_EACH (line, result.lines) {
    const char *unknown = probe_line_value(*line, "unknown");
    const char *unavailable = probe_line_value(*line, "unavailable");
    if (unknown)
      say("there is no such counter: %s [counter-unknown]", unknown);
    if (unavailable)
      say("%s lacks %s [counter-unavailable]", query->chip, unavailable);
    sound &= !unknown && !unavailable;
  }
  probe_result_free(&result);
  return sound;
}

static int counters(struct invocation *invocation) {
  static const char *const formats[] = {"text", "json", NULL};
  struct settings *settings = &invocation->settings;
  struct text list = {0};
  size_t as_json = 0;
  if (!flag_choice(invocation, "format", formats, &as_json))
    return STATUS_USAGE;
  FOR_EACH (names, invocation->operands) {
    settings_set(settings, OPTION_COUNTERS, *names, "the counters");
    text_separate(&list, ",");
    text_add(&list, "%s", or_unknown(settings->values[OPTION_COUNTERS].text));
  }
  OWNED char *names = list.bytes;
  if (*settings->error)
    return usage_error(invocation, "%s", settings->error);
  struct counter_query query = {flag_value(invocation, "cupti"), flag_value(invocation, "device"),
                                names};
  struct chips chips = find_chips(&query);
  bool shown = (query.chip = choose_chip(&chips, query.chip)) && show_counters(&query, as_json);
  strings_free(&chips.known);
  strings_free(&chips.present);
  free(chips.trouble);
  return shown ? EXIT_SUCCESS : EXIT_FAILURE;
}

static const struct flag flags[] = {
    {"device", 0, "CHIP", "such as GH100 or gfx906; by default, the first here"},
    {"cupti", 0, "PATH", "the libcupti to ask"},
    {"format", 0, "text|json", "by default, text"},
    {0},
};

const struct subcommand counters_command = {
    .name = "counters",
    .summary = "list hardware counters, and the passes that a set needs",
    .usage = "[NAMES|@FILE|basic...] [OPTION...]",
    .description =
        "Lists a chip's hardware counters. Given some, it checks them and counts the passes\n"
        "that they need, and exits 1 if any cannot be read. With --device it needs no GPU.",
    .examples = "  gputap counters --device gfx906\n"
                "  gputap counters --device GH100 basic lts__t_sector_hit_rate.pct\n",
    .flags = flags,
    .usage_status = STATUS_USAGE,
    .run = counters,
};
