#include "report/notes.h"

#include "analysis/describe.h"
#include "merge/limits.h"
#include "report/collectives.h"
#include "report/lines.h"
#include "report/memory_notes.h"
#include "support/short_names.h"
#include "support/units.h"

#include <inttypes.h>

enum { INDENT = 2 };

static void note_builds(const struct totals *totals, struct strings *notes) {
  uint64_t count = 0;
  uint64_t failed = 0;
  uint64_t ns = 0;
  FOR_EACH (entry, totals->builds.entries) {
    const struct build *build = *entry;
    count += build->count;
    failed += build->key.status ? build->count : 0;
    ns += build->total_ns;
  }
  OWNED char *failures = format_text("; %s failed", as_count(failed).text);
  if (count)
    APPEND(*notes, format_text("Builds: %s, in %s%s.", as_count(count).text, as_time(ns).text,
                               failed ? failures : ""));
}

/* That is no throttling, and often meant, but it explains slow kernels. */
static void note_set_clock(const struct summary *summary, struct strings *notes) {
  FOR_EACH (entry, summary->profile->devices.entries) {
    const struct device *device = *entry;
    const struct device_clocks *use = &summary->analysis.clocks.devices[device->number];
    if (!is_held_by_setting(use))
      continue;
    APPEND(*notes, format_text("A setting held the clock of device #%zu at %.0f MHz. Its maximum "
                               "is %" PRIu64 " MHz.",
                               device->number, level_mean(&use->working.levels[DEVICE_STATE_CLOCK]),
                               use->max_clock_mhz));
    return;
  }
}

static void note_variants(const struct totals *totals, struct strings *notes) {
  const struct row *example = NULL;
  size_t others = 0;
  FOR_EACH (entry, totals->kernels.entries) {
    const struct row *row = *entry;
    others += example && row->variant_parts.count;
    if (!example && row->variant_parts.count)
      example = row;
  }
  if (!example)
    return;
  OWNED char *name = short_kernel_name(example->key.name);
  OWNED char *rest = format_text(", and %s more %s several too", as_count(others).text,
                                 plural(others, "row sums", "rows sum"));
  APPEND(*notes,
         format_text("The row %s sums %s different kernels of that name%s. `gputap report "
                     "--by variant` tells them apart.",
                     name, as_count(example->variant_parts.count).text, others ? rest : ""));
}

static void note_commands(const struct totals *totals, struct strings *notes) {
  const struct {
    uint64_t count;
    const char *what;
  } parts[] = {
      {totals->commands[OUTCOME_FAILED], "failed"},
      {totals->commands[OUTCOME_UNFINISHED],
       totals->dropped_records ? "unfinished or with their end dropped" : "unfinished"},
      {totals->commands[OUTCOME_BAD_TIMESTAMPS], "with bad timestamps"},
      {totals->filtered_is_partial ? GTAP_UNKNOWN : totals->filtered, "filtered out"},
      {totals->overwritten, "overwritten"},
  };
  struct text list = {0};
  for (size_t at = 0; at < COUNT_OF(parts); at++) {
    if (parts[at].count) {
      text_separate(&list, ", ");
      text_add(&list, "%s %s",
               parts[at].count == GTAP_UNKNOWN ? "an unknown number"
                                               : as_count(parts[at].count).text,
               parts[at].what);
    }
  }
  if (list.length)
    APPEND(*notes, format_text("Commands not in these totals: %s.", list.bytes));
  free(list.bytes);
  if (totals->unmatched)
    APPEND(*notes, format_text("Kernels that only one of a device's two collectors saw: %s.",
                               as_count(totals->unmatched).text));
  if (totals->misfits)
    APPEND(*notes,
           format_text("Commands that the device timed as longer than the host saw them take: %s.",
                       as_count(totals->misfits).text));
}

static void note_extent(const struct summary *summary, struct strings *notes) {
  char *alignment = describe_alignment(summary->profile);
  size_t reduced = profile_reduced_processes(summary->profile);
  if (alignment)
    APPEND(*notes, alignment);
  if (summary->totals->overwritten_records)
    APPEND(*notes,
           format_text("The flight recorder kept the latest events, and overwrote %s records.",
                       as_count(summary->totals->overwritten_records).text));
  uint64_t passes = 0;
  FOR_EACH (source, summary->profile->sources) {
    const char *pass = source_setting(*source, "counter-pass");
    passes |= pass ? UINT64_C(1) << strtoull(pass, NULL, 10) % 64 : 0;
  }
  if (passes & (passes - 1))
    APPEND(*notes, format_text("The program ran %d times, once for each pass of the counters. "
                               "Counts and totals are over all of them.",
                               __builtin_popcountll(passes)));
  size_t behind = 0;
  FOR_EACH (process, summary->profile->processes.entries)
    behind += process_lacks_last_calls(*process);
  if (behind)
    APPEND(*notes, format_text("Processes that ended abruptly, and may lack the calls and ranges "
                               "after their last wait: %s.",
                               as_count(behind).text));
  if (reduced)
    APPEND(*notes,
           format_text("Processes with totals only, and no events: %s.", as_count(reduced).text));
}

/* Each sentence ends with what a collector noted on its topic. */
static void note_runtimes(const struct profile *profile, struct strings *notes) {
  static const struct {
    const char *topic;
    const char *lead;
  } sentences[] = {
      {GTAP_NOTE_LOADER_IN_TIME, "A second OpenCL loader came in mid-run, and was recorded from "
                                 "the program's next call on:"},
      {GTAP_NOTE_HIP_TOO_OLD, "The hip* calls need ROCm 5.7 or later, so the calls here are those "
                              "that HIP made to HSA. The program has"},
      {GTAP_NOTE_TRACER_WARNING, "CUPTI gave a warning:"},
  };
  for (size_t at = 0; at < COUNT_OF(sentences); at++) {
    const char *text = profile_first_note(profile, sentences[at].topic);
    if (text)
      APPEND(*notes, format_text("%s %s.", sentences[at].lead, text));
  }
}

static void note_missing(const struct analysis *analysis, struct strings *notes) {
  if (query_filters(analysis->query))
    strings_add(notes, "The filters choose the rows of the tables. Devices, time, steps and "
                       "findings are those of the whole profile.");
  struct missing missing = analysis_missing(analysis, NULL);
  OWNED char *causes = describe_missing(missing);
  if (missing.causes && analysis->whole.submitted)
    APPEND(*notes,
           format_text("Not everything was recorded (%s). %s", causes,
                       missing.effects & MISSING_COMMANDS
                           ? "No time is known to be idle, so the busy share and the findings on "
                             "pace are left out."
                           : "Figures and findings that would need the rest are left out."));
  const struct time_split *split = &analysis->timing.split;
  uint64_t at_blocks = split->parts[PART_NOT_RECORDED] - split->between_runs_ns;
  if (!missing.causes && is_more_than_negligible(at_blocks, split->wall_ns))
    APPEND(*notes, format_text("%s is left out at the edges of gputap.profile() blocks, where work "
                               "from before a block, or gputap's own, "
                               "may have held the program up. Waiting for the device before a "
                               "block rules out the first.",
                               as_time(at_blocks).text));
  uint64_t unfinished = 0;
  FOR_EACH (row, analysis->shown->ranges.entries)
    unfinished += ((const struct row *)*row)->unfinished;
  if (unfinished)
    APPEND(*notes,
           format_text(
               "Ranges that had not ended, and count until their thread, process or run did: %s.",
               as_count(unfinished).text));
}

struct strings describe_limits(const struct summary *summary) {
  struct strings notes = {0};
  note_commands(summary->totals, &notes);
  note_missing(&summary->analysis, &notes);
  note_collectives(&summary->analysis.collectives, &notes);
  note_extent(summary, &notes);
  note_runtimes(summary->profile, &notes);
  for (enum limit limit = 0; limit < LIMIT_COUNT; limit++) {
    char *sentence = limits_describe(summary->profile, limit);
    if (sentence)
      APPEND(notes, sentence);
  }
  return notes;
}

static void write_sentences(const struct terminal *terminal, const struct strings *notes) {
  FOR_EACH (note, *notes) {
    fprintf(terminal->out, "%*s", INDENT, "");
    terminal_paragraph(terminal, INDENT, *note);
  }
}

void write_limits(const struct terminal *terminal, const struct summary *summary) {
  struct strings limits = describe_limits(summary);
  write_sentences(terminal, &limits);
  strings_free(&limits);
}

/* It frees the notes, and adds what the profile lacks. */
static void write_with_limits(const struct terminal *terminal, const struct summary *summary,
                              struct strings *notes) {
  struct strings limits = describe_limits(summary);
  if (notes->count || limits.count)
    fputc('\n', terminal->out);
  write_sentences(terminal, notes);
  write_sentences(terminal, &limits);
  strings_free(notes);
  strings_free(&limits);
}

void write_brief_notes(const struct terminal *terminal, const struct summary *summary) {
  struct strings notes = describe_local_settings(summary->profile);
  note_variants(summary->totals, &notes);
  note_lines(summary, &notes);
  write_with_limits(terminal, summary, &notes);
}

void write_notes(const struct terminal *terminal, const struct summary *summary) {
  struct strings notes = describe_local_settings(summary->profile);
  note_variants(summary->totals, &notes);
  note_lines(summary, &notes);
  note_builds(summary->totals, &notes);
  note_memory(summary, &notes);
  note_set_clock(summary, &notes);
  if (summary->whole->counted)
    strings_add(&notes, SERIALISED_NOTE);
  write_with_limits(terminal, summary, &notes);
}
