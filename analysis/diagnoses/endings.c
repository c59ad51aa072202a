/* Diagnoses for how processes ended, or that they have not. */
#include "analysis/describe.h"
#include "analysis/diagnoses/explain.h"
#include "support/units.h"

#include <inttypes.h>

enum { SHELL_SIGNAL_BASE = 128, MOST_PROCESSES_SHOWN = 4 };

struct endings {
  const struct explanation *explanation;
  bool *explained; /* by process number */
};

static const struct process_totals *totals_of(const struct endings *endings,
                                              const struct process *process) {
  return &endings->explanation->totals->processes[process->number];
}

static void add_unfinished_work(struct diagnosis *diagnosis, const struct process_totals *left) {
  for (size_t at = 0; at < MIN(left->open_calls.count, REMEMBERED); at++) {
    const struct event *call = &left->open_calls.items[at];
    diagnosis_add_evidence(diagnosis, "thread %" PRIu64 " was inside %s", call->thread,
                           call->call.function->name);
  }
  if (left->open_calls.count > REMEMBERED)
    diagnosis_add_evidence(diagnosis, "and %zu more threads were inside calls",
                           left->open_calls.count - REMEMBERED);
  struct text list = {0};
  for (size_t at = 0; at < left->unfinished_kept; at++) {
    OWNED char *command = describe_command(&left->unfinished[at].command);
    text_separate(&list, ", ");
    text_add(&list, "%s", command);
  }
  if (left->unfinished_count > REMEMBERED)
    text_add(&list, " and %s more", as_count(left->unfinished_count - REMEMBERED).text);
  if (list.length)
    diagnosis_add_evidence(diagnosis, "still in flight: %s", list.bytes);
  free(list.bytes);
}

static void add_last_moments(struct endings *endings, struct diagnosis *diagnosis,
                             const struct process *process) {
  const struct process_totals *left = totals_of(endings, process);
  endings->explained[process->number] = true;
  bool is_behind = process_lacks_last_calls(process);
  if (!left->open_calls.count && left->last_call_count && !is_behind)
    diagnosis_add_evidence(diagnosis, "no thread was inside a recorded call");
  add_unfinished_work(diagnosis, left);
  struct text list = {0};
  for (size_t at = 0; at < left->last_call_count; at++) {
    const struct event *call = &left->last_calls[at];
    text_separate(&list, ", ");
    text_add(&list, "%s", call->call.function->name);
    if (call->call.status) {
      text_add(&list, " = ");
      api_add_status(&list, call->source->api, call->call.status);
    }
  }
  if (list.length)
    diagnosis_add_evidence(diagnosis, "the last calls%s were %s",
                           is_behind ? " that were saved" : "", list.bytes);
  free(list.bytes);
}

static bool was_launched_by(const struct process *process, const struct source *launcher) {
  return process->latest->run == launcher->run && process->key.machine == launcher->machine;
}

static const struct process *find_process(const struct endings *endings,
                                          const struct source *launcher, uint64_t pid) {
  FOR_EACH (entry, endings->explanation->profile->processes.entries) {
    const struct process *process = *entry;
    if (was_launched_by(process, launcher) && process->key.pid == pid &&
        process->key.pid_namespace == launcher->header.pid_namespace)
      return process;
  }
  return NULL;
}

/* The unclosed process that was heard from last. */
static const struct process *likeliest_victim(const struct endings *endings,
                                              const struct source *launcher) {
  const struct process *victim = NULL;
  int64_t latest = INT64_MIN;
  FOR_EACH (entry, endings->explanation->profile->processes.entries) {
    const struct process *process = *entry;
    const struct process_totals *left = totals_of(endings, process);
    int64_t heard = left->last_call_count ? left->last_calls[left->last_call_count - 1].start : 0;
    if (was_launched_by(process, launcher) && process->state == STATE_UNCLOSED && heard >= latest) {
      victim = process;
      latest = heard;
    }
  }
  return victim;
}

/* Who sends a signal that is no fault of the program's; else NULL. */
static const char *usual_sender(uint64_t signal) {
  switch (signal) {
  case SIGNAL_INT:
  case SIGNAL_QUIT:
    return "the keyboard";
  case SIGNAL_KILL:
    return "a user, a job's time limit, or the kernel when memory runs out";
  case SIGNAL_TERM:
    return "a user, or a job's time limit";
  case SIGNAL_HUP:
    return "a terminal that closed";
  case SIGNAL_PIPE:
    return "a pipe whose reader has gone";
  default:
    return NULL;
  }
}

static const char *command_name(const struct source *launcher) {
  return launcher->arguments.count ? launcher->arguments.items[0] : "the command";
}

static void explain_signal(struct endings *endings, const struct source *launcher,
                           const struct ending *ending) {
  const struct process *process = find_process(endings, launcher, ending->pid);
  const char *sender = usual_sender(ending->signal);
  if (ending->orphan && (sender || !process))
    return;
  OWNED char *who =
      process ? describe_process(process)
              : format_text("process %" PRIu64 " (%s)", ending->pid, command_name(launcher));
  OWNED char *line =
      shell_line(ending->orphan ? &process->latest->arguments : &launcher->arguments);
  enum situation situation =
      source_setting(launcher, "passthrough") ? CRASHED_IN_CONTROL_RUN : PROGRAM_CRASHED;
  struct diagnosis *diagnosis =
      DIAGNOSE(endings->explanation->diagnoses, sender ? PROGRAM_STOPPED : situation, who,
               as_signal((int)ending->signal).text, line, sender);
  if (process)
    add_last_moments(endings, diagnosis, process);
  else
    diagnosis_add_evidence(diagnosis, "no GPU call was recorded in that process");
}

static void explain_status(struct endings *endings, const struct source *launcher,
                           const struct ending *ending) {
  struct diagnoses *diagnoses = endings->explanation->diagnoses;
  OWNED char *line = shell_line(&launcher->arguments);
  bool like_signal =
      ending->status > SHELL_SIGNAL_BASE && ending->status < SHELL_SIGNAL_BASE + SIGNAL_LIMIT;
  struct figure signal = as_signal(like_signal ? (int)(ending->status - SHELL_SIGNAL_BASE) : 0);
  const struct process *victim = like_signal ? likeliest_victim(endings, launcher) : NULL;
  if (victim && victim != find_process(endings, launcher, ending->pid)) {
    OWNED char *who = describe_process(victim);
    OWNED char *its_line = shell_line(&victim->latest->arguments);
    add_last_moments(endings,
                     DIAGNOSE(diagnoses, CHILD_CRASHED, command_name(launcher), signal.text, line,
                              as_plain(ending->status).text, who, its_line),
                     victim);
    return;
  }
  OWNED char *hint =
      format_text(", which is how a shell reports a child killed by %s", signal.text);
  add_failures(DIAGNOSE(diagnoses, PROGRAM_FAILED, command_name(launcher),
                        as_plain(ending->status).text, like_signal ? hint : "", line),
               endings->explanation->totals);
}

static void explain_launch(struct endings *endings, const struct source *launcher) {
  FOR_EACH (ending, launcher->endings) {
    if (ending->signal != GTAP_UNKNOWN)
      explain_signal(endings, launcher, ending);
    else if (ending->status && !ending->orphan &&
             !diagnoses_include(&launcher->diagnoses, MISSING_LIBRARY))
      explain_status(endings, launcher, ending);
  }
}

static void explain_cut_short(const struct endings *endings, const struct process *process) {
  const struct process_totals *left = totals_of(endings, process);
  bool closed = process->state == STATE_CLOSED;
  struct text what = {0};
  if (left->unfinished_count)
    text_add(&what, "%s %s", as_count(left->unfinished_count).text,
             plural(left->unfinished_count, "command", "commands"));
  if (left->open_calls.count && !closed) {
    text_separate(&what, " and ");
    text_add(&what, "%zu %s", left->open_calls.count,
             plural(left->open_calls.count, "call", "calls"));
  }
  OWNED char *who = describe_process(process);
  OWNED char *unfinished = text_take(&what);
  add_unfinished_work(DIAGNOSE(endings->explanation->diagnoses,
                               closed ? EXITED_MID_WORK : DIED_MID_WORK, who, unfinished),
                      left);
}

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

/* Some runtimes report work a while after it has finished, so any abrupt end may lose some. */
static void explain_held_back(struct endings *endings) {
  size_t affected = 0;
  FOR_EACH (entry, endings->explanation->profile->processes.entries) {
    const struct process *process = *entry;
    endings->explained[process->number] |= has_note(process, GTAP_NOTE_TAKEN_OVER, NULL);
    if (process->state != STATE_UNCLOSED || !reports_late(process))
      continue;
    endings->explained[process->number] = true;
    OWNED char *who = describe_process(process);
    if (affected++ < MOST_PROCESSES_SHOWN)
      add_unfinished_work(DIAGNOSE(endings->explanation->diagnoses, WORK_HELD_BACK, who),
                          totals_of(endings, process));
  }
}

static void explain_unsaved(struct endings *endings) {
  struct diagnosis *diagnosis = NULL;
  FOR_EACH (entry, endings->explanation->profile->processes.entries) {
    const struct process *process = *entry;
    if (!process_lacks_last_calls(process) ||
        process->latest->header.flags & GTAP_HEADER_SAVED_AT_WAITS)
      continue;
    OWNED char *who = describe_process(process);
    endings->explained[process->number] = true;
    if (!diagnosis)
      diagnosis = DIAGNOSE(endings->explanation->diagnoses, LAST_MOMENTS_UNSAVED, who);
    else if (diagnosis->evidence.count < MOST_PROCESSES_SHOWN)
      diagnosis_add_evidence(diagnosis, "the same goes for %s", who);
  }
}

static void explain_unfinished(const struct endings *endings) {
  struct diagnoses *diagnoses = endings->explanation->diagnoses;
  size_t affected = 0;
  FOR_EACH (entry, endings->explanation->profile->processes.entries) {
    const struct process *process = *entry;
    const struct process_totals *left = totals_of(endings, process);
    bool cut = process->state == STATE_CLOSED ? left->unfinished_work
                                              : left->unfinished_count || left->open_calls.count;
    if (cut && process->state != STATE_RUNNING && !endings->explained[process->number] &&
        !lost_records(process) && affected++ < MOST_PROCESSES_SHOWN)
      explain_cut_short(endings, process);
  }
  if (affected > MOST_PROCESSES_SHOWN)
    diagnosis_add_evidence(&diagnoses->items[diagnoses->count - 1],
                           "%zu more processes were cut short too",
                           affected - MOST_PROCESSES_SHOWN);
}

static void explain_running(const struct explanation *explanation) {
  uint64_t running = 0;
  FOR_EACH (entry, explanation->profile->processes.entries)
    running += ((const struct process *)*entry)->state == STATE_RUNNING;
  if (!running)
    return;
  OWNED char *count = describe_count(running, "process is", "processes are");
  OWNED char *inputs = shell_line(&explanation->profile->inputs);
  struct diagnosis *diagnosis = DIAGNOSE(explanation->diagnoses, STILL_RUNNING, count, inputs);
  FOR_EACH (entry, explanation->profile->processes.entries) {
    const struct process *process = *entry;
    if (process->state == STATE_RUNNING && diagnosis->evidence.count < MOST_PROCESSES_SHOWN)
      APPEND(diagnosis->evidence, describe_process(process));
  }
}

void explain_endings(const struct explanation *explanation) {
  const struct profile *profile = explanation->profile;
  struct endings endings = {explanation,
                            must(calloc(profile->processes.entries.count + 1, sizeof(bool)))};
  FOR_EACH (source, profile->sources)
    explain_launch(&endings, *source);
  explain_held_back(&endings);
  explain_unsaved(&endings);
  explain_unfinished(&endings);
  explain_running(explanation);
  free(endings.explained);
}
