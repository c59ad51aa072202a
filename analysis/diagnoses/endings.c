/* Diagnoses for how the command and its processes ended. */
#include "analysis/describe.h"
#include "analysis/diagnoses/evidence.h"
#include "analysis/diagnoses/explain.h"
#include "merge/life.h"
#include "support/exceptions.h"
#include "support/units.h"

#include <inttypes.h>

enum {
  STATUS_OF_TIMEOUT = 124,
  STATUS_CANNOT_RUN = 126,
  STATUS_CANNOT_FIND = 127,
  SHELL_SIGNAL_BASE = 128
};

/* What the launchers at one place saw, and the processes that they may have started. */
struct place_seen {
  struct launch_place key;
  struct map processes; /* by id */
  bool has_launcher;
  bool any_unsuccessful;
  size_t stop; /* 1 more than the number of the diagnosis that it was stopped; or 0 */
};

struct endings {
  const struct explanation *explanation;
  struct fate *fates;
  struct index places;
  /* Each rank of a job may end alike, so only the first few get a diagnosis. */
  struct {
    size_t count;
    size_t last_shown;
  } alike[SITUATION_COUNT];
  struct diagnoses unshown;
};

/* One launcher's command. */
struct launched {
  struct endings *endings;
  const struct source *launcher;
  const struct ending *ending;
  struct place_seen *place;
  const char *name;
  const struct process *own; /* NULL if the command recorded nothing itself */
  uint64_t signal;           /* that killed the command; or 0 */
  uint64_t shell_signal;     /* that its exit status would stand for, coming from a shell; or 0 */
};

static struct place_seen *place_of(struct endings *endings, const struct source *source) {
  struct launch_place key = launch_place_of(source);
  return index_entry(&endings->places, &key, sizeof key, sizeof(struct place_seen));
}

static size_t most_shown(enum situation situation) {
  return situation == PROGRAM_STOPPED || situation == LAUNCHER_KILLED ? 1 : MOST_PROCESSES_SHOWN;
}

#define TELL(launch, situation, ...)                                                               \
  tell((launch)->endings, situation, (const char *const[]){__VA_ARGS__, NULL})

static struct diagnosis *tell(struct endings *endings, enum situation situation,
                              const char *const *details) {
  struct diagnoses *list = endings->explanation->diagnoses;
  if (endings->alike[situation].count++ < most_shown(situation)) {
    endings->alike[situation].last_shown = list->count;
  } else {
    list = &endings->unshown;
    diagnoses_free(list);
  }
  return diagnoses_add(list, situation, details);
}

static bool is_fault(uint64_t signal) {
  return signal == SIGNAL_ILL || signal == SIGNAL_TRAP || signal == SIGNAL_ABRT ||
         signal == SIGNAL_BUS || signal == SIGNAL_FPE || signal == SIGNAL_SEGV ||
         signal == SIGNAL_SYS;
}

/* For a signal whose sender the launcher did not see. */
static const char *usual_origin(uint64_t signal) {
  switch (signal) {
  case SIGNAL_PIPE:
    return ", which comes of writing to a pipe or socket that its reader has closed, as `head` "
           "does";
  case SIGNAL_ALRM:
    return ", which comes from a timer that the program or its parent set";
  case SIGNAL_XCPU:
    return ", which comes at a limit on processor time (ulimit -t)";
  case SIGNAL_XFSZ:
    return ", which comes at the limit on a file's size (ulimit -f)";
  default:
    return ", from a sender that gputap did not see";
  }
}

static bool has_memory_kills(const struct ending *ending) {
  return ending->memory_kills && ending->memory_kills != GTAP_UNKNOWN;
}

static bool has_cpu_limit(const struct ending *ending) {
  return ending->cpu_limit_ns != GTAP_UNKNOWN;
}

static char *describe_command_process(const struct launched *launch) {
  if (launch->own)
    return describe_process(launch->own);
  if (launch->launcher->rank != GTAP_UNKNOWN)
    return format_text("process %" PRIu64 " (%s, rank %" PRIu64 ")", launch->ending->pid,
                       launch->name, launch->launcher->rank);
  return format_text("process %" PRIu64 " (%s)", launch->ending->pid, launch->name);
}

static void add_process(const struct launched *launch, struct diagnosis *diagnosis,
                        const struct process *process) {
  if (!process || process->state != STATE_UNCLOSED)
    return;
  launch->endings->fates[process->number].is_explained = true;
  add_last_moments(diagnosis, launch->endings->explanation->totals, process);
}

/* Whatever stopped the command will have stopped the processes beside it too. */
static void note_stop(const struct launched *launch, enum situation situation) {
  launch->place->stop = launch->endings->alike[situation].last_shown + 1;
}

/* Such as "SIGTERM from process 12 (slurmd)", as a new string. */
static char *describe_request(const struct launched *launch) {
  const struct ending *ending = launch->ending;
  if (is_from_windows(launch->launcher))
    return format_text("%s", or_unknown(ending->sender));
  return format_text("%s from %s", as_signal((int)ending->sent_signal).text,
                     or_unknown(ending->sender));
}

static void add_request_to_stop(const struct launched *launch, struct diagnosis *diagnosis) {
  const struct ending *ending = launch->ending;
  OWNED char *request = ending->sent_signal != GTAP_UNKNOWN ? describe_request(launch) : NULL;
  if (request)
    diagnosis_add_evidence(diagnosis, "%s before its end, the command had been sent %s",
                           as_time(ending->sent_before_ns).text, request);
}

/* What the launcher saw stop the command, as a new string; or NULL. */
static char *describe_stop(const struct launched *launch) {
  const struct ending *ending = launch->ending;
  uint64_t signal = launch->signal ? launch->signal : launch->shell_signal;
  bool was_forced = signal == SIGNAL_KILL && !has_memory_kills(ending);
  if (ending->time_limit_ns != GTAP_UNKNOWN &&
      (ending->status == STATUS_OF_TIMEOUT || (signal && !is_fault(signal))))
    return format_text("`timeout`, at its limit of %s", as_time(ending->time_limit_ns).text);
  if (ending->sent_signal == GTAP_UNKNOWN || (ending->sent_signal != signal && !was_forced))
    return NULL;
  OWNED char *forcing =
      format_text(", and by SIGKILL %s later", as_time(ending->sent_before_ns).text);
  OWNED char *request = describe_request(launch);
  return format_text("%s%s", request, was_forced ? forcing : "");
}

static struct diagnosis *tell_of_kill(const struct launched *launch, const char *who,
                                      const char *was) {
  if (has_cpu_limit(launch->ending)) {
    OWNED char *cause = format_text("SIGKILL, at the limit of %s on processor time (ulimit -t)",
                                    as_time(launch->ending->cpu_limit_ns).text);
    return TELL(launch, PROGRAM_STOPPED, who, was, cause);
  }
  uint64_t kills = launch->ending->memory_kills;
  OWNED char *count = describe_count(kills, "process", "processes");
  if (has_memory_kills(launch->ending))
    return TELL(launch, KILLED_FOR_MEMORY, who, was, count);
  struct diagnosis *diagnosis = TELL(launch, PROGRAM_KILLED, who, was);
  diagnosis_add_evidence(diagnosis, "%s",
                         kills ? "whether the kernel was short of memory is not known"
                               : "the kernel killed no process for lack of memory during the run");
  return diagnosis;
}

static enum situation situation_of_crash(const struct source *launcher) {
  if (source_setting(launcher, "passthrough"))
    return is_from_windows(launcher) ? EXCEPTION_IN_CONTROL_RUN : CRASHED_IN_CONTROL_RUN;
  return is_from_windows(launcher) ? UNHANDLED_EXCEPTION : PROGRAM_CRASHED;
}

/* `process` is NULL for a command that recorded nothing itself. */
static struct diagnosis *explain_death(const struct launched *launch, const struct process *process,
                                       const struct ending *ending, bool was_seen) {
  uint64_t signal = ending->signal;
  OWNED char *name = describe_signal(ending);
  bool is_command = !process || process->key.pid == launch->ending->pid;
  OWNED char *who = process ? describe_process(process) : describe_command_process(launch);
  OWNED char *line = recorded_command(launch->launcher);
  OWNED char *its_line = recorded_command(is_command ? launch->launcher : process->latest);
  const char *was = was_seen ? "was" : "was most likely";
  struct diagnosis *diagnosis = NULL;
  if (signal == SIGNAL_KILL) {
    diagnosis = tell_of_kill(launch, who, was);
  } else if (is_fault(signal)) {
    diagnosis = TELL(launch, situation_of_crash(launch->launcher), who, was, name, line, its_line);
  } else {
    OWNED char *cause = format_text("%s%s", name, usual_origin(signal));
    diagnosis = TELL(launch, PROGRAM_STOPPED, who, was, cause);
  }
  add_request_to_stop(launch, diagnosis);
  add_process(launch, diagnosis, process);
  if (!process && is_fault(signal))
    diagnosis_add_evidence(diagnosis, "no GPU call was recorded in that process");
  return diagnosis;
}

/* The signal that the command's end stands for, if it only passed a child's end on; or 0. Shells do
 * that by their status, and wrappers such as `timeout` by raising the signal again. */
static uint64_t signal_passed_up(const struct launched *launch) {
  return launch->signal && !launch->own ? launch->signal : launch->shell_signal;
}

/* A crash is always told. A kill may be a parent's way of ending its workers, so it is told only if
 * the command's own end bears it out. Returns whether one of them accounts for that end. */
static bool explain_descendants(const struct launched *launch) {
  bool accounts = false;
  FOR_EACH (ending, launch->launcher->endings) {
    const struct process *process = map_get(&launch->place->processes, ending->pid);
    if (!ending->orphan || !process || launch->endings->fates[process->number].was_seen_to_end)
      continue;
    launch->endings->fates[process->number].was_seen_to_end = true;
    bool is_passed_up = !accounts && ending->signal == signal_passed_up(launch);
    bool met_a_limit = ending->signal == SIGNAL_KILL && launch->ending->status &&
                       (has_memory_kills(launch->ending) || has_cpu_limit(launch->ending));
    if (is_fault(ending->signal) ? ending->signal != launch->ending->sent_signal
                                 : !launch->place->stop && (is_passed_up || met_a_limit)) {
      explain_death(launch, process, ending, true);
      accounts |= is_passed_up;
    }
  }
  return accounts;
}

static int64_t last_heard(const struct launched *launch, const struct process *process) {
  const struct process_totals *left = left_by(launch->endings->explanation->totals, process);
  return left->last_call_count ? left->last_calls[left->last_call_count - 1].start
                               : process->latest->base_ns;
}

/* The process that a shell's status may be about: it was the last one at work, and ended abruptly
 * in a way that nobody saw. A recorded program's own workers are no shell's children. */
static const struct process *likeliest_victim(const struct launched *launch) {
  const struct process *last = NULL;
  MAP_FOR_EACH (entry, &launch->place->processes) {
    const struct process *process = entry->value;
    if (process->latest->rank == launch->launcher->rank &&
        !map_get(&launch->place->processes, process->latest->header.parent_pid) &&
        (!last || last_heard(launch, process) > last_heard(launch, last)))
      last = process;
  }
  bool fits = last && process_ended_abruptly(last) && last->key.pid != launch->ending->pid &&
              !launch->endings->fates[last->number].was_seen_to_end;
  return fits ? last : NULL;
}

/* What the status may mean, if the command only passed it on. */
static char *describe_convention(const struct launched *launch) {
  uint64_t status = launch->ending->status;
  if (launch->own || is_from_windows(launch->launcher))
    return format_text("%s", "");
  if (launch->shell_signal)
    return format_text(". Coming from a shell, that can mean that a child got %s",
                       as_signal((int)launch->shell_signal).text);
  if (status == STATUS_CANNOT_FIND)
    return format_text(
        ". Coming from a shell, that can mean that a command or a library was not found");
  return format_text("%s",
                     status == STATUS_CANNOT_RUN
                         ? ". Coming from a shell, that can mean that a command could not be run"
                         : "");
}

static void explain_status(const struct launched *launch) {
  OWNED char *status = describe_exit_code(launch->ending->status);
  const struct process *victim = launch->shell_signal ? likeliest_victim(launch) : NULL;
  if (victim) {
    struct ending guessed = {.status = GTAP_UNKNOWN, .signal = launch->shell_signal};
    diagnosis_add_evidence(explain_death(launch, victim, &guessed, false),
                           "gputap did not see how it ended. It left its result file unclosed, and "
                           "%s exited with status %s, as a shell does after that signal",
                           launch->name, status);
    return;
  }
  OWNED char *line = recorded_command(launch->launcher);
  OWNED char *convention = describe_convention(launch);
  bool was_asked = launch->ending->sent_signal != GTAP_UNKNOWN;
  enum situation situation = was_asked                     ? FAILED_AFTER_STOP
                             : launch->ending->reader_gone ? FAILED_WITHOUT_READER
                                                           : PROGRAM_FAILED;
  struct diagnosis *diagnosis = TELL(launch, situation, launch->name, status, convention, line);
  if (has_cpu_limit(launch->ending))
    diagnosis_add_evidence(
        diagnosis, "one of its processes had come to the limit of %s on processor time (ulimit -t)",
        as_time(launch->ending->cpu_limit_ns).text);
  add_request_to_stop(launch, diagnosis);
  add_failures(diagnosis, launch->endings->explanation->totals, launch->launcher->run);
}

static void explain_signal(const struct launched *launch) {
  const struct process *own = launch->own;
  const struct process *victim = !own && is_fault(launch->signal) ? likeliest_victim(launch) : NULL;
  if (!victim) {
    explain_death(launch, own, launch->ending, true);
    return;
  }
  diagnosis_add_evidence(explain_death(launch, victim, launch->ending, false),
                         "gputap did not see how it ended. It left its result file unclosed, and "
                         "%s died of that signal, as a wrapper does that passes it on",
                         launch->name);
}

/* On Windows, every other way of exiting closes the result file. */
static bool was_terminated(const struct launched *launch) {
  return is_from_windows(launch->launcher) && launch->ending->status && launch->own &&
         launch->own->state == STATE_UNCLOSED;
}

static void explain_termination(const struct launched *launch) {
  OWNED char *who = describe_command_process(launch);
  OWNED char *status = describe_exit_code(launch->ending->status);
  add_process(launch, TELL(launch, PROGRAM_TERMINATED, who, status), launch->own);
}

static void explain_launch(const struct launched *launch) {
  const struct process *own = launch->own;
  OWNED char *stop = describe_stop(launch);
  if (stop) {
    OWNED char *who = describe_command_process(launch);
    bool by_timeout = launch->ending->time_limit_ns != GTAP_UNKNOWN && !own;
    add_process(launch,
                TELL(launch, PROGRAM_STOPPED, by_timeout ? "The command" : who, "was", stop), own);
    note_stop(launch, PROGRAM_STOPPED);
  }
  bool is_accounted_for = explain_descendants(launch) || stop;
  if (!is_accounted_for && launch->signal)
    explain_signal(launch);
  else if (!is_accounted_for && was_terminated(launch))
    explain_termination(launch);
  else if (!is_accounted_for && launch->ending->status &&
           !diagnoses_include(&launch->launcher->diagnoses, MISSING_LIBRARY))
    explain_status(launch);
}

static struct launched launch_of(struct endings *endings, const struct source *launcher) {
  struct launched launch = {
      endings, launcher, command_ending(launcher), place_of(endings, launcher),
      .name = launcher->arguments.count ? launcher->arguments.items[0] : "the command"};
  if (!launch.ending)
    return launch;
  launch.own = map_get(&launch.place->processes, launch.ending->pid);
  uint64_t status = launch.ending->status;
  launch.signal = launch.ending->signal == GTAP_UNKNOWN ? 0 : launch.ending->signal;
  if (!is_from_windows(launcher) && status > SHELL_SIGNAL_BASE &&
      status <= SHELL_SIGNAL_BASE + SIGNAL_SYS)
    launch.shell_signal = status - SHELL_SIGNAL_BASE;
  return launch;
}

/* When one rank fails, the job stops the others. So the cause comes first, and the stops after. */
static void explain_launches(struct endings *endings, bool stopped_ones) {
  FOR_EACH (source, endings->explanation->profile->sources) {
    if (!(*source)->is_launcher)
      continue;
    struct launched launch = launch_of(endings, *source);
    OWNED char *stop = launch.ending ? describe_stop(&launch) : NULL;
    launch.place->has_launcher = true;
    launch.place->any_unsuccessful |= !launch.ending || launch.ending->status;
    if (launch.ending && (stop != NULL) == stopped_ones) {
      explain_launch(&launch);
    } else if (!launch.ending && stopped_ones && !(*source)->header.closed_ticks &&
               (*source)->life == LIFE_OVER) {
      TELL(&launch, LAUNCHER_KILLED, launch.name,
           is_from_windows(*source) ? "TerminateProcess" : "SIGKILL");
      note_stop(&launch, LAUNCHER_KILLED);
    }
  }
}

static void settle_fates(struct endings *endings) {
  const struct explanation *explanation = endings->explanation;
  size_t shown = 0;
  FOR_EACH (entry, explanation->profile->processes.entries) {
    const struct process *process = *entry;
    const struct place_seen *place = place_of(endings, process->latest);
    struct fate *fate = &endings->fates[process->number];
    fate->command_succeeded = place->has_launcher && !place->any_unsuccessful;
    if (!place->stop || fate->is_explained || !process_ended_abruptly(process))
      continue;
    fate->is_explained = true;
    const struct process_totals *left = left_by(explanation->totals, process);
    if (!(left->unfinished_count || left->open_calls.count || left->open_range_count) ||
        shown++ >= MOST_PROCESSES_SHOWN)
      continue;
    struct diagnosis *diagnosis = &explanation->diagnoses->items[place->stop - 1];
    OWNED char *who = describe_process(process);
    diagnosis_add_evidence(diagnosis, "%s ended in the middle of its work:", who);
    add_last_moments(diagnosis, explanation->totals, process);
  }
}

static void count_unshown(const struct endings *endings) {
  for (enum situation situation = 0; situation < SITUATION_COUNT; situation++) {
    size_t count = endings->alike[situation].count;
    if (count > most_shown(situation))
      diagnosis_add_evidence(
          &endings->explanation->diagnoses->items[endings->alike[situation].last_shown],
          "%zu processes ended in such a way", count);
  }
}

void explain_endings(const struct explanation *explanation) {
  const struct profile *profile = explanation->profile;
  struct endings endings = {explanation, .fates = must(calloc(profile->processes.entries.count + 1,
                                                              sizeof(struct fate)))};
  FOR_EACH (entry, profile->processes.entries) {
    struct process *process = *entry;
    map_put(&place_of(&endings, process->latest)->processes, process->key.pid, process);
  }
  explain_launches(&endings, false);
  explain_launches(&endings, true);
  settle_fates(&endings);
  count_unshown(&endings);
  explain_unfinished(explanation, endings.fates);
  FOR_EACH (place, endings.places.entries)
    map_free(&((struct place_seen *)*place)->processes);
  index_free(&endings.places);
  diagnoses_free(&endings.unshown);
  free(endings.fates);
}
