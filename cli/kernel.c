#include "base/files.h"
#include "base/os/names.h"
#include "base/os/paths.h"
#include "base/spelling.h"
#include "cli/reading.h"
#include "format/errors.h"
#include "report/disassembly.h"
#include "report/kernel_page.h"
#include "support/short_names.h"

#include <errno.h>
#include <inttypes.h>

enum { MOST_NAMES_SHOWN = 10 };

static bool is_called(const struct profile *profile, const char *name, const char *wanted) {
  OWNED char *shortened = short_kernel_name(name);
  const char *symbol = kernel_symbol(profile, name);
  return strcmp(shortened, wanted) == 0 || (symbol && strcmp(symbol, wanted) == 0) ||
         os_pattern_matches(wanted, shortened) || os_pattern_matches(wanted, name);
}

/* NULL after saying why there is not exactly one. */
static const char *find_kernel(const struct summary *summary, const char *wanted) {
  struct suggestion suggestion = {.typed = wanted};
  struct strings matches = {0};
  const char *found = NULL;
  FOR_EACH (entry, summary->totals->kernels.entries) {
    const char *name = ((const struct row *)*entry)->key.name;
    suggestion_consider(&suggestion, name);
    if (strcmp(name, wanted) == 0) {
      strings_free(&matches);
      return name;
    }
    if (is_called(summary->profile, name, wanted))
      strings_add(&matches, found = name);
  }
  strings_sort(&matches);
  if (!suggestion.nearest)
    say("the results have no timed kernel; `gputap report` says why");
  else if (!found)
    say("no kernel is called '%s'; the nearest is '%s'", wanted, suggestion.nearest);
  for (size_t at = 0; matches.count > 1 && at < MIN(matches.count, MOST_NAMES_SHOWN); at++)
    say("'%s' is one of %zu kernels that match", matches.items[at], matches.count);
  found = matches.count == 1 ? found : NULL;
  strings_free(&matches);
  return found;
}

static bool save_file(const char *stem, const char *ending, const char *bytes, size_t length) {
  OWNED char *path = format_text("%s%s", stem, ending);
  if (!bytes) {
    say("%s is not whole in these results", path);
    return false;
  }
  /* The user named only the directory, where a file of this name may be the kernel's own source. */
  if (output_would_differ(path, bytes, length)) {
    say("%s is there already, with other content; remove it, or choose another directory", path);
    return false;
  }
  if (!output_save(path, bytes, length))
    return false;
  say("wrote %s", path);
  return true;
}

static bool save_code(struct profile *profile, const char *name, const char *directory) {
  static const char *const endings[GTAP_CODE_KIND_COUNT] = {"cl",  "spv",   "options",
                                                            "bin", "hsaco", "cubin"};
  const char *symbol = or_unknown(kernel_symbol(profile, name));
  OWNED char *safe = must(strndup(symbol, 100));
  make_safe_for_file_name(safe);
  OWNED char *first_part = must(strndup(safe, strcspn(safe, ".")));
  bool is_reserved = library_is_one_of(OS_DEVICE_NAMES, first_part);
  OWNED char *stem = format_text("%s/%s%s", directory, is_reserved ? "_" : "", safe);
  OWNED char *listing = kernel_disassembly(profile, name);
  if (!make_directories(directory)) {
    say("cannot make %s: %s", directory, storage_error_text(errno));
    return false;
  }
  bool saved = !listing || save_file(stem, ".disassembly", listing, strlen(listing));
  unsigned seen[GTAP_CODE_KIND_COUNT] = {0};
  FOR_EACH (entry, profile->code.entries) {
    struct code *code = *entry;
    if (!code_has_kernel(profile, code, symbol))
      continue;
    OWNED char *bytes = code_load(code);
    OWNED char *ending = seen[code->kind]++
                             ? format_text(".%u.%s", seen[code->kind], endings[code->kind])
                             : format_text(".%s", endings[code->kind]);
    saved &= save_file(stem, ending, bytes, code->length);
  }
  return saved;
}

static int kernel(struct invocation *invocation) {
  if (invocation->operands.count < 2)
    return usage_error(invocation, "name the results, and then a kernel");
  OWNED char *wanted = invocation->operands.items[--invocation->operands.count];
  const char *directory = flag_value(invocation, "save");
  struct opened_profile opened;
  struct profile *profile = &opened.profile;
  int status = open_operands(invocation, &opened);
  if (!status) {
    struct terminal terminal = terminal_for(stdout);
    struct summary summary;
    summary_compute(&summary, profile, &opened.query);
    const char *name = profile->error ? NULL : find_kernel(&summary, wanted);
    if (name)
      write_kernel_page(&terminal, &summary, name);
    fflush(stdout);
    warn_of_damage(profile);
    status =
        name && (!directory || save_code(profile, name, directory)) ? EXIT_SUCCESS : EXIT_FAILURE;
    summary_free(&summary);
  }
  close_operands(&opened);
  return status;
}

static const struct flag flags[] = {
    {"save", 0, "DIR", "also write its source, binaries and disassembly there"},
    RUN_FLAG,
    {0},
};

const struct subcommand kernel_command = {
    .name = "kernel",
    .summary = "show one kernel's times, occupancy, counters and code",
    .usage = "INPUT... NAME [OPTION...]",
    .description =
        "Shows all that the results hold on one kernel. NAME is its name in a report, its\n"
        "symbol, or a shell pattern that matches one kernel. Code needs `run --code`.",
    .examples = "  gputap kernel results stencil\n"
                "  gputap kernel results \"*gemm*\" --save code\n",
    .flags = flags,
    .ends_with_a_name = true,
    .usage_status = STATUS_USAGE,
    .run = kernel,
};
