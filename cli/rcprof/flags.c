#include "cli/rcprof/flags.h"

#include "base/files.h"
#include "base/spelling.h"

#include <string.h>

/* A help text that starts with this is also the reason that users are given. */
#define IGNORED "ignored: "

const struct flag rcprof_flags[] = {
    {"perfcounter", 'p', NULL, "write each launch's time and counters to a .csv file"},
    {"hsapmc", 'C', NULL, "the same; either works on any API"},
    {"apitrace", 't', NULL, "write OpenCL calls to an .atp file"},
    {"hsatrace", 'A', NULL, "write HSA calls and kernels to an .atp file"},
    {"hsaaqlpackettrace", 0, NULL, "the same, with barrier packets"},
    {"occupancy", 'O', NULL, "write each launch's occupancy to an .occupancy file"},
    {"tracesummary", 'T', NULL, "write summary pages of a trace"},
    {"occupancydisplay", 'P', "FILE", "write one launch of FILE as a page, to -o"},

    {"outputfile", 'o', "PATH", "by default, ~/Session1.csv or ~/apitrace.atp"},
    {"workingdirectory", 'w', "DIR", "by default, the program's own directory"},
    {"sessionname", 'N', "NAME", "the files' DisplayName"},
    {"envvar", 'e', "NAME=VALUE", "set a variable for the program"},
    {"envvarfile", 'E', "FILE", "set the variables in FILE"},
    {"fullenv", 'f', NULL, "give the program those variables alone"},
    {"startdelay", 'd', "MS", "start recording this long after the launch"},
    {"profileduration", 'D', "MS", "stop recording after this long"},
    {"hsanokerneldemangle", 0, NULL, "keep kernels' names mangled"},
    {"version", 'v', NULL, "print the version"},
    {"showdoc", 0, NULL, "print where the manual is"},

    {"counterfile", 'c', "FILE", "read these counters; one run for each FILE"},
    {"replay", 0, NULL, "run the program once for each pass of the counters"},
    {"singlepass", 'g', NULL, "never run it again, and leave the time out"},
    {"nogputime", 'G', NULL, "leave the time out"},
    {"kerneloutput", 'k', "il|isa|cl|hsail|all", "write each kernel's code"},
    {"kernellistfile", 'K', "FILE", "profile only these kernels"},
    {"outputseparator", 's', "CHAR", "by default, a comma"},
    {"maxkernels", 'x', "N", "profile at most N launches (default 100000)"},
    {"list", 'l', NULL, "list AMD's counters by chip"},
    {"listdetailed", 'L', NULL, "the same, with descriptions"},
    {"listactive", 0, NULL, "list the installed devices' counters"},
    {"listdetailedactive", 0, NULL, "the same"},
    {"numberofpass", 0, NULL, "print the passes that the counters need on each AMD chip"},
    {"maxpassperfile", 0, "N", "split the counters into lists of N passes, named after -o"},

    {"apifilterfile", 'F', "FILE", "leave these functions out of the trace"},
    {"maxapicalls", 'M', "N", "trace at most N calls (default 1000000)"},
    {"nocollapse", 'n', NULL, "keep repeated clGetEventInfo calls apart"},
    {"ret", 'r', NULL, "trace every error code, as is always done"},
    {"sym", 'y', NULL, "trace where each launch and transfer was made"},
    {"atpfile", 'a', "FILE", "the trace for -T"},
    {"occupancyindex", 0, "N", "the row for -P, from 0"},
    {"__preload__", 0, "LIBRARIES", "add these to the program's LD_PRELOAD"},

    {"startdisabled", 0, NULL,
     IGNORED "amdtResumeProfiling is not heard, so recording starts at once"},
    {"interval", 'i', "MS", IGNORED "each record is saved as it is made"},
    {"timeout", 'm', NULL, IGNORED "each record is saved as it is made"},
    {"apirulesfile", 'R', "FILE", IGNORED "`gputap report` gives findings in place of rules"},
    {"xinitthreads", 0, NULL, IGNORED "gputap makes no X11 calls"},
    {"threadtrace", 'H', NULL, IGNORED "gputap has no thread trace"},
    {"__mergemode__", 0, "PID", IGNORED "gputap leaves no fragments to join"},
    {"__forcesinglegpu__", 0, "N", IGNORED "use -e ROCR_VISIBLE_DEVICES=N"},
    {"__nostableclocks__", 0, NULL, IGNORED "gputap never changes a device's clocks"},
    {"__nohsatransfertime__", 0, NULL, IGNORED "copies are always timed"},
    {"__compatibilitymode__", 0, NULL, IGNORED "call sites and markers stay in the .atp file"},
    {"__USER_TIMER__", 0, "LIBRARY", IGNORED "gputap has its own clock"},
    {"__user_pmc__", 0, "LIBRARY", IGNORED "gputap loads no samplers"},
    {"__testmode__", 0, NULL, IGNORED "it served rcprof's own tests"},
    {"__nodetours__", 0, NULL, IGNORED "gputap patches no code"},
    {0},
};

void mention_unhonoured(const struct invocation *invocation) {
  for (const struct flag *flag = rcprof_flags; flag->name; flag++)
    if (starts_with(flag->help, IGNORED) && flag_value(invocation, flag->name))
      say("--%s is %s", flag->name, flag->help);
}

static bool is_through_link(char **arguments) {
  return strcmp(base_name(arguments[0]), rcprof_command.name) == 0;
}

bool is_rcprof_call(char **arguments) {
  return arguments[0] && (is_through_link(arguments) ||
                          (arguments[1] && strcmp(arguments[1], rcprof_command.name) == 0));
}

/* By its name, or by a start that only it has. */
static const struct flag *long_flag(const char *name) {
  struct suggestion suggestion = {.typed = name};
  const struct flag *found = NULL;
  const struct flag *flag = NULL;
  size_t matches = 0;
  for (size_t at = 0; (flag = flag_at(&rcprof_command, at)); at++) {
    if (strcmp(flag->name, name) == 0)
      return flag;
    if (starts_with(flag->name, name) && !matches++)
      found = flag;
    suggestion_consider(&suggestion, flag->name);
  }
  if (matches != 1)
    say("--%s is ignored: there is no such option; the nearest is --%s", name,
        found ? found->name : suggestion.nearest);
  return matches == 1 ? found : NULL;
}

static const struct flag *short_flag(char letter) {
  const struct flag *flag = NULL;
  for (size_t at = 0; (flag = flag_at(&rcprof_command, at)); at++)
    if (flag->letter == letter)
      return flag;
  say("-%c is ignored: there is no such option", letter);
  return NULL;
}

/* Returns whether the next word is its value. */
static bool add_flag(struct strings *words, const struct flag *flag, const char *value) {
  if (flag)
    APPEND(*words, format_text("--%s%s%s", flag->name, value ? "=" : "", value ? value : ""));
  return flag && flag->placeholder && !value;
}

/* Spells out --abbreviations and bundles such as -tO. Returns as add_flag does. */
static bool respell(struct strings *words, const char *word) {
  if (starts_with(word, "--")) {
    const char *equals = strchr(word, '=');
    OWNED char *name = must(strndup(word + 2, strcspn(word + 2, "=")));
    return add_flag(words, long_flag(name), equals ? equals + 1 : NULL);
  }
  for (const char *at = word + 1; *at; at++) {
    const struct flag *flag = short_flag(*at);
    if (flag && flag->placeholder)
      return add_flag(words, flag, at[1] ? at + 1 : NULL);
    add_flag(words, flag, NULL);
  }
  return false;
}

int invoke_rcprof(char **arguments) {
  struct strings words = {0};
  char **word = arguments + (is_through_link(arguments) ? 1 : 2);
  for (; *word && **word == '-' && (*word)[1] && strcmp(*word, "--") != 0; word++)
    if (respell(&words, *word) && word[1])
      strings_add(&words, *++word);
  for (; *word; word++)
    strings_add(&words, *word);
  APPEND(words, NULL);
  int status = invoke(&rcprof_command, words.items, NULL);
  strings_free(&words);
  return status;
}
