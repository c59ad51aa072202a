#include "cli/help.h"

#include "base/os/features.h"

#include <string.h>

#define PURPOSE "Profiles GPU compute programs without changing them, or says why it could not."
#define EXAMPLE "  gputap run -- ./solver input.dat\n"
#define ALSO "also GPUTAP_* variables, and keys in gputap.conf"

enum { HELP_COLUMN = 34 };

void print_overview(FILE *out, const struct subcommand *const *subcommands) {
  fputs("Usage: gputap SUBCOMMAND [OPTION...]\n\n" PURPOSE "\n\n", out);
  for (size_t at = 0; subcommands[at]; at++)
    fprintf(out, "  %-8s %s\n", subcommands[at]->name, subcommands[at]->summary);
  fputs("\nExample:\n" EXAMPLE "\n"
        "`gputap SUBCOMMAND --help` tells more, and `gputap --version` gives the version.\n",
        out);
}

static const char *help_of(const struct flag *flag) {
  static const struct {
    const char *name;
    enum feature feature;
  } needs[] = {{"counters", FEATURE_COUNTERS}, {"counter-pass", FEATURE_COUNTERS},
               {"replay", FEATURE_COUNTERS},   {"inner-calls", FEATURE_HSA},
               {"sample", FEATURE_SAMPLING},   {"opencl-loader", FEATURE_LOADER_CHOICE},
               {"root", FEATURE_CONTAINERS}};
  for (size_t at = 0; at < COUNT_OF(needs); at++)
    if (strcmp(flag->name, needs[at].name) == 0 && os_refusal_of(needs[at].feature))
      return "not available on this system";
  return flag->help;
}

void print_help(const struct subcommand *subcommand) {
  printf("Usage: gputap %s %s\n\n%s\n\nOptions:\n", subcommand->name, subcommand->usage,
         subcommand->description);
  const struct flag *flag = NULL;
  for (size_t at = 0; (flag = flag_at(subcommand, at)); at++) {
    if (flag == recording_flag(0))
      puts("\nRecording options (" ALSO "):");
    OWNED char *spelling =
        format_text("--%s %s", flag->name, flag->placeholder ? flag->placeholder : "");
    char letter[] = {'-', flag->letter, ',', '\0'};
    int column = printf("  %-3s %s", flag->letter ? letter : "", spelling);
    bool fits = column < HELP_COLUMN;
    printf("%s%*s%s\n", fits ? "" : "\n", HELP_COLUMN - (fits ? column : 0), "", help_of(flag));
  }
  printf("\nExamples:\n%s", subcommand->examples);
}

static void print_roff(const char *before, const char *text, const char *after) {
  fputs(before, stdout);
  for (const char *at = text; *at; at++) {
    const char *special = strchr("\\-'`", *at);
    if (*at == '.' && (at == text || at[-1] == '\n'))
      fputs("\\&", stdout);
    if (special)
      fputs(*at == '\\' ? "\\e" : *at == '-' ? "\\-" : *at == '`' ? "\\(ga" : "\\(aq", stdout);
    else
      putchar(*at);
  }
  fputs(after, stdout);
}

static void print_flags_in_roff(const struct subcommand *subcommand) {
  const struct flag *flag = NULL;
  puts(".SH OPTIONS");
  for (size_t at = 0; (flag = flag_at(subcommand, at)); at++) {
    if (flag == recording_flag(0))
      puts(".SS Recording options\nThese are " ALSO ".");
    puts(".TP");
    if (flag->letter)
      printf("\\fB\\-%c\\fR, ", flag->letter);
    print_roff("\\fB\\-\\-", flag->name, "\\fR");
    if (flag->placeholder)
      print_roff(" \\fI", flag->placeholder, "\\fR");
    print_roff("\n", flag->help, "\n");
  }
}

void print_manual(const struct subcommand *subcommand,
                  const struct subcommand *const *subcommands) {
  OWNED char *name =
      subcommand ? format_text("gputap-%s", subcommand->name) : format_text("gputap");
  OWNED char *usage = subcommand ? format_text("%s %s", subcommand->name, subcommand->usage)
                                 : format_text("SUBCOMMAND [OPTION...]");
  printf(".TH %s 1 \"\" \"gputap " GPUTAP_VERSION "\"\n.nh\n.ad l\n.SH NAME\n%s", name, name);
  print_roff(" \\- ", subcommand ? subcommand->summary : "GPU compute profiler", "\n");
  print_roff(".SH SYNOPSIS\n.B gputap\n", usage, "\n");
  print_roff(".SH DESCRIPTION\n", subcommand ? subcommand->description : PURPOSE, "\n");
  if (subcommand)
    print_flags_in_roff(subcommand);
  for (size_t at = 0; !subcommand && subcommands[at]; at++) {
    printf(".TP\n.BR gputap\\-%s (1)\n", subcommands[at]->name);
    print_roff("", subcommands[at]->summary, "\n");
  }
  print_roff(".SH EXAMPLES\n.nf\n", subcommand ? subcommand->examples : EXAMPLE, ".fi\n");
  printf(".SH SEE ALSO\n%sThe manual is installed under share/doc/gputap.\n",
         subcommand ? ".BR gputap (1).\n" : "");
}
