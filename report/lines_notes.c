#include "base/files.h"
#include "merge/own_code.h"
#include "options/lists.h"
#include "report/lines.h"
#include "support/units.h"

enum { NOTABLE_PERCENT = 5, NOTABLE_NS = 50 * NS_PER_MS, FIRST_LINES = 3 };

static void note_unseen(const struct profile *profile, const struct sample_totals *samples,
                        struct strings *notes) {
  static const struct {
    const char *why;
    const char *topic; /* of a note with the cause and the remedy */
  } reasons[GTAP_UNSEEN_COUNT] = {
      [GTAP_UNSEEN_RACED] = {"the stack changed while it was read.", NULL},
      [GTAP_UNSEEN_NO_PERF] = {"only perf can show where native code runs.", GTAP_NOTE_NO_PERF},
      [GTAP_UNSEEN_IN_KERNEL] = {"native code ran, mostly in the kernel, and perf had no sample.",
                                 NULL},
      [GTAP_UNSEEN_FORBIDDEN] = {"the program's memory could not be read.",
                                 GTAP_NOTE_NO_MEMORY_ACCESS},
  };
  uint64_t whole = total_of_states(samples->state_ns);
  for (size_t at = 0; at < GTAP_UNSEEN_COUNT; at++) {
    uint64_t ns = samples->unseen_ns[at];
    if (!reasons[at].why || ns < NOTABLE_NS || ns < whole / 100 * NOTABLE_PERCENT)
      continue;
    const char *remedy = reasons[at].topic ? profile_first_note(profile, reasons[at].topic) : NULL;
    APPEND(*notes, format_text("%s of host time (%s%%) has no line: %s%s%s", as_time(ns).text,
                               as_percent(ns, whole).text, reasons[at].why, remedy ? " " : "",
                               remedy ? remedy : ""));
  }
}

static void note_missing_source(const struct lines *lines, struct strings *notes) {
  for (size_t at = 0; at < MIN(lines->rows.entries.count, FIRST_LINES); at++) {
    const struct own_line *line =
        ((const struct line_row *)lines->rows.entries.items[at])->key.line;
    if (!line || line->key.file || !line->frame.library)
      continue;
    const char *name = base_name(line->frame.library);
    const char *why = "has no debug information. Build it with -g to see its lines";
    if (line->frame.stale)
      why = "is missing or has been rebuilt, so its lines are unknown";
    else if (is_windows_path(line->frame.library))
      why = "has no PDB file that could be read. Build it with one, and keep that beside it, to "
            "see its lines";
    APPEND(*notes, format_text("%s %s.", name, why));
    return;
  }
}

static void note_foreign_launches(const struct lines *lines, struct strings *notes) {
  uint64_t all = 0;
  uint64_t foreign = 0;
  FOR_EACH (entry, lines->rows.entries) {
    const struct line_row *row = *entry;
    all += row->launches;
    foreign += row->key.line ? 0 : row->launches;
  }
  if (foreign && foreign >= all / 100 * NOTABLE_PERCENT)
    APPEND(*notes, format_text("%s of the %s launches have no line, since none of yours was seen "
                               "to make them or to wait for the thread that did. If an installed "
                               "package is your own code, name it with --own-code.",
                               as_count(foreign).text, as_count(all).text));
}

static bool names_a_row(const struct lines *lines, const char *pattern) {
  FOR_EACH (entry, lines->rows.entries) {
    const struct own_line *line = ((const struct line_row *)*entry)->key.line;
    if (line &&
        (own_code_names(pattern, line->frame.file) || own_code_names(pattern, line->frame.library)))
      return true;
  }
  return false;
}

static void note_unused_own_code(const struct lines *lines, struct strings *notes) {
  char pattern[LONGEST_ITEM];
  for (const char *rest = lines->profile->own_code; rest && list_next(&rest, pattern);)
    if (!names_a_row(lines, pattern))
      APPEND(*notes, format_text("No line is in '%s', which --own-code names.", pattern));
}

static bool has_launcher(const struct profile *profile) {
  FOR_EACH (source, profile->sources)
    if ((*source)->is_launcher)
      return true;
  return false;
}

static bool has_python_on_windows(const struct profile *profile) {
  FOR_EACH (source, profile->sources)
    if (is_from_windows(*source) && (*source)->executable && is_interpreter((*source)->executable))
      return true;
  return false;
}

void note_lines(const struct summary *summary, struct strings *notes) {
  const struct profile *profile = summary->profile;
  const struct lines *lines = &summary->analysis.lines;
  const char *python = profile_first_note(profile, GTAP_NOTE_UNKNOWN_PYTHON);
  if (!profile->processes.entries.count)
    return;
  if (python)
    APPEND(*notes,
           format_text("Python %s was left alone, so its lines are missing. gputap reads the "
                       "usual builds of 3.9 to 3.15.",
                       python));
  else if (has_python_on_windows(profile))
    strings_add(notes, "Python lines are not available on Windows.");
  else
    note_foreign_launches(lines, notes);
  note_unseen(profile, &lines->samples, notes);
  note_missing_source(lines, notes);
  note_unused_own_code(lines, notes);
  if (lines->rows.entries.count && !has_launcher(profile) && !is_all_from_windows(profile))
    strings_add(notes, "The host time of lines comes from samples, which only `gputap run` takes.");
}
