#include "rcprof/flags.h"

#include "base/files.h"
#include "base/spelling.h"

#include <getopt.h>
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
    {"__preload__", 0, "PATHS", "add these libraries to the program's LD_PRELOAD"},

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

/* getopt_long returns a flag's letter, or this plus its place in the table. */
enum { FIRST_LONG_CODE = 256 };

static const struct flag *flag_of(const struct subcommand *subcommand, int code) {
  if (code >= FIRST_LONG_CODE)
    return flag_at(subcommand, (size_t)(code - FIRST_LONG_CODE));
  const struct flag *flag = NULL;
  for (size_t at = 0; code && (flag = flag_at(subcommand, at)) && flag->letter != code; at++)
    continue;
  return flag;
}

static void mention_unknown(const struct subcommand *subcommand, const char *word) {
  OWNED char *name = must(strndup(word + 2, strcspn(word + 2, "=")));
  struct suggestion suggestion = {.typed = name};
  const struct flag *flag = NULL;
  for (size_t at = 0; (flag = flag_at(subcommand, at)) && !starts_with(flag->name, name); at++)
    suggestion_consider(&suggestion, flag->name);
  say("--%s is ignored: there is no such option; the nearest is --%s", name,
      flag ? flag->name : suggestion.nearest);
}

/* For what getopt_long returned. `word` is the last that it finished. */
static bool take_flag(struct invocation *invocation, int code, const char *word) {
  bool is_wrong = code == '?' || code == ':';
  const struct flag *flag = flag_of(invocation->subcommand, is_wrong ? optopt : code);
  if (!flag && optopt)
    say("-%c is ignored: there is no such option", optopt);
  else if (!flag)
    mention_unknown(invocation->subcommand, word);
  else if (code == ':')
    usage_error(invocation, "--%s needs a value: %s", flag->name, flag->placeholder);
  else if (is_wrong)
    usage_error(invocation, "--%s takes no value", flag->name);
  else
    APPEND(invocation->flags, (struct given){flag, flag->placeholder ? optarg : ""});
  return !flag || !is_wrong;
}

bool rcprof_parse(struct invocation *invocation, char **words) {
  /* The table's last row makes room for --help. */
  struct option options[COUNT_OF(rcprof_flags) + 1] = {0};
  struct text letters = {0};
  text_add(&letters, "+:"); /* stop at the program, and print nothing */
  for (size_t at = 0; at < COUNT_OF(rcprof_flags); at++) {
    const struct flag *flag = flag_at(invocation->subcommand, at);
    options[at] = (struct option){flag->name, flag->placeholder ? required_argument : no_argument,
                                  NULL, FIRST_LONG_CODE + (int)at};
    if (flag->letter)
      text_add(&letters, "%c%s", flag->letter, flag->placeholder ? ":" : "");
  }
  ARRAY(char *) line = {0};
  APPEND(line, "rcprof");
  for (; *words; words++)
    APPEND(line, *words);
  bool parsed = true;
  for (int code; parsed && (code = getopt_long((int)line.count, line.items, letters.bytes, options,
                                               NULL)) != -1;)
    parsed = take_flag(invocation, code, line.items[optind - 1]);
  for (size_t at = (size_t)optind; at < line.count; at++)
    strings_add(&invocation->operands, line.items[at]);
  free(line.items);
  free(letters.bytes);
  return parsed;
}
