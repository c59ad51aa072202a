/* Diagnoses for work that processes left unfinished, and for processes that may still be at it. */
#include "analysis/describe.h"
#include "analysis/diagnoses/evidence.h"
#include "analysis/diagnoses/explain.h"
#include "merge/life.h"
#include "support/quoting.h"
#include "support/units.h"

#include <inttypes.h>

/* Where records were lost, a command may only seem unfinished. */
static bool lost_records(const struct process *process) {
  FOR_EACH (source, process->sources)
    if ((*source)->header.dropped_records || source_lost_chunks(*source))
      return true;
  return false;
}

static bool has_note(const struct process *process, const char *topic, const char *text) {
  FOR_EACH (source, process->sources)
    if (source_has_note(*source, topic, text))
      return true;
  return false;
}

/* A file that has its collector's own part, and not just markers, has that runtime's work. */
static bool reports_late(const struct process *process) {
  FOR_EACH (entry, process->sources) {
    const struct source *source = *entry;
    const char *unavailable = source->runtime->unavailable_note;
    if (source->runtime->reports_late &&
        source_has_note(source, GTAP_NOTE_PART, source->collector) &&
        !(unavailable && source_has_note(source, unavailable, NULL)))
      return true;
  }
  return false;
}

/* These have diagnoses of their own. */
static bool lost_device_times(const struct process *process) {
  return has_note(process, GTAP_NOTE_TAKEN_OVER, NULL) ||
         has_note(process, GTAP_NOTE_OTHER_TOOL, NULL) ||
         has_note(process, GTAP_NOTE_SOLE_TOOL, NULL) ||
         has_note(process, GTAP_NOTE_TRACER_ERROR, NULL);
}

/* Some runtimes report work a while after it has finished, so any abrupt end may lose some. */
static void explain_held_back(const struct explanation *explanation, struct fate *fates) {
  size_t affected = 0;
  FOR_EACH (entry, explanation->profile->processes.entries) {
    const struct process *process = *entry;
    const struct untraced_time *untraced = &left_by(explanation->totals, process)->untraced;
    fates[process->number].is_explained |= lost_device_times(process);
    if (!process_ended_abruptly(process) || !reports_late(process) || untraced->lasts)
      continue;
    fates[process->number].is_explained = true;
    OWNED char *who = describe_process(process);
    if (affected++ < MOST_PROCESSES_SHOWN)
      add_unfinished_work(DIAGNOSE(explanation->diagnoses, WORK_HELD_BACK, who),
                          left_by(explanation->totals, process));
  }
}

static void explain_unsaved(const struct explanation *explanation, struct fate *fates) {
  struct diagnosis *diagnosis = NULL;
  FOR_EACH (entry, explanation->profile->processes.entries) {
    const struct process *process = *entry;
    if (!process_lacks_last_calls(process) ||
        process->latest->header.flags & GTAP_HEADER_SAVED_AT_WAITS)
      continue;
    OWNED char *who = describe_process(process);
    fates[process->number].is_explained = true;
    if (!diagnosis)
      diagnosis = DIAGNOSE(explanation->diagnoses, LAST_MOMENTS_UNSAVED, who);
    else if (diagnosis->evidence.count < MOST_PROCESSES_SHOWN)
      diagnosis_add_evidence(diagnosis, "the same goes for %s", who);
  }
}

/* A parent ends its idle workers wherever they are. So where the run went well, a call that was
 * left open matters only if it had work for the device. Elsewhere it may be the sign of a crash. */
static bool was_cut_short(const struct totals *totals, const struct process *process,
                          const struct fate *fate) {
  const struct process_totals *left = left_by(totals, process);
  if (left->unfinished_work || process->state == STATE_CLOSED)
    return left->unfinished_work;
  if (fate->command_succeeded && totals->launches[OUTCOME_TIMED])
    return was_enqueueing(left);
  return was_in_a_call_of_note(left);
}

static char *describe_unfinished(const struct process_totals *left, bool with_calls) {
  struct text what = {0};
  if (left->unfinished_count)
    text_add(&what, "%s %s", as_count(left->unfinished_count).text,
             plural(left->unfinished_count, "command", "commands"));
  if (left->open_calls.count && with_calls) {
    text_separate(&what, " and ");
    text_add(&what, "%zu %s", left->open_calls.count,
             plural(left->open_calls.count, "call", "calls"));
  }
  return text_take(&what);
}

static const char *whereabouts(const struct source *source) {
  if (source->life == LIFE_HIDDEN)
    return "this system does not show it to you";
  return source->life == LIFE_IN_OTHER_CONTAINER
             ? "it was started in another container"
             : "it was started on another host, or before this one last started";
}

static void explain_cut_short(const struct explanation *explanation,
                              const struct process *process) {
  const struct process_totals *left = left_by(explanation->totals, process);
  bool closed = process->state == STATE_CLOSED;
  OWNED char *who = describe_process(process);
  OWNED char *unfinished = describe_unfinished(left, !closed);
  enum situation situation = closed ? EXITED_MID_WORK : DIED_MID_WORK;
  if (source_has_note(process->latest, GTAP_NOTE_WENT_ON, NULL))
    situation = BLOCK_LEFT_WORK;
  add_unfinished_work(DIAGNOSE(explanation->diagnoses,
                               process_is_out_of_sight(process) ? UNSEEN_MID_WORK : situation, who,
                               unfinished, whereabouts(process->latest)),
                      left);
}

static void explain_those_cut_short(const struct explanation *explanation,
                                    const struct fate *fates) {
  struct diagnoses *diagnoses = explanation->diagnoses;
  size_t affected = 0;
  FOR_EACH (entry, explanation->profile->processes.entries) {
    const struct process *process = *entry;
    const struct fate *fate = &fates[process->number];
    if (process->state != STATE_RUNNING && process->latest->life != LIFE_HIDDEN &&
        !fate->is_explained && was_cut_short(explanation->totals, process, fate) &&
        !lost_records(process) && affected++ < MOST_PROCESSES_SHOWN)
      explain_cut_short(explanation, process);
  }
  if (affected > MOST_PROCESSES_SHOWN)
    diagnosis_add_evidence(&diagnoses->items[diagnoses->count - 1],
                           "%zu more processes have unfinished work too",
                           affected - MOST_PROCESSES_SHOWN);
}

static bool explain_running(const struct explanation *explanation, const char *inputs) {
  uint64_t running = 0;
  FOR_EACH (entry, explanation->profile->processes.entries)
    running += ((const struct process *)*entry)->state == STATE_RUNNING;
  if (!running)
    return false;
  OWNED char *count = describe_count(running, "process is", "processes are");
  struct diagnosis *diagnosis = DIAGNOSE(explanation->diagnoses, STILL_RUNNING, count, inputs);
  FOR_EACH (entry, explanation->profile->processes.entries) {
    const struct process *process = *entry;
    if (process->state == STATE_RUNNING && diagnosis->evidence.count < MOST_PROCESSES_SHOWN)
      APPEND(diagnosis->evidence, describe_process(process));
  }
  return true;
}

/* A command may be between two children that use the GPU. */
static bool explain_open_launches(const struct explanation *explanation, const char *inputs) {
  FOR_EACH (entry, explanation->profile->sources) {
    const struct source *source = *entry;
    if (!source->is_launcher || source->life == LIFE_OVER || command_ending(source))
      continue;
    OWNED char *who = format_text("The command (%s)",
                                  source->arguments.count ? source->arguments.items[0] : "unknown");
    return source->life == LIFE_RUNNING
               ? DIAGNOSE(explanation->diagnoses, COMMAND_RUNNING, who, inputs)
               : DIAGNOSE(explanation->diagnoses, MAY_BE_RUNNING, who, inputs, whereabouts(source));
  }
  return false;
}

static bool explain_hidden(const struct explanation *explanation, const char *inputs) {
  FOR_EACH (entry, explanation->profile->processes.entries) {
    const struct process *process = *entry;
    OWNED char *who = process->latest->life == LIFE_HIDDEN ? describe_process(process) : NULL;
    if (who)
      return DIAGNOSE(explanation->diagnoses, MAY_BE_RUNNING, who, inputs,
                      whereabouts(process->latest));
  }
  return false;
}

void explain_unfinished(const struct explanation *explanation, struct fate *fates) {
  OWNED char *inputs = shell_line(&explanation->profile->inputs);
  explain_held_back(explanation, fates);
  explain_unsaved(explanation, fates);
  explain_those_cut_short(explanation, fates);
  if (!explain_running(explanation, inputs) && !explain_open_launches(explanation, inputs))
    explain_hidden(explanation, inputs);
}
