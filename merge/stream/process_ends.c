#include "merge/stream/process_ends.h"

#include "merge/timeline.h"

enum end_subject { OF_RUN, OF_RANK, OF_PID };

/* What is known of the end of a run, of the command that a rank's launcher ran, or of a process. */
struct known_end {
  struct known_end_key {
    const char *run;
    const struct machine *machine;
    uint64_t pid_namespace;
    uint64_t subject;
    uint64_t number;
  } key;
  int64_t time;
  bool is_over;
  bool outlived_command;
};

static struct known_end *end_of(struct index *ends, enum end_subject subject,
                                const struct source *beside, uint64_t number) {
  struct known_end_key key = {.run = beside->run};
  if (subject != OF_RUN)
    key = (struct known_end_key){beside->run, beside->machine, beside->header.pid_namespace,
                                 subject, number};
  return index_entry(ends, &key, sizeof key, sizeof(struct known_end));
}

static void take_what_was_seen(struct index *ends, const struct source *launcher) {
  FOR_EACH (ending, launcher->endings) {
    struct known_end *end = end_of(ends, OF_PID, launcher, ending->pid);
    end->time = timeline_ending(launcher, ending);
    end->is_over = true;
    end_of(ends, OF_RANK, launcher, launcher->rank)->is_over = true;
  }
  FOR_EACH (survivor, launcher->survivors)
    end_of(ends, OF_PID, launcher, survivor->pid)->outlived_command = true;
}

static int64_t end_of_unclosed(struct index *ends, const struct process *process,
                               int64_t last_record) {
  const struct source *source = process->latest;
  const struct known_end *own = end_of(ends, OF_PID, source, process->key.pid);
  if (own->is_over)
    return MAX(own->time, last_record);
  /* It ended before its command did, too soon for the launcher to notice it. */
  if (end_of(ends, OF_RANK, source, source->rank)->is_over && !own->outlived_command)
    return last_record;
  return end_of(ends, OF_RUN, source, 0)->time;
}

int64_t *process_ends(const struct profile *profile) {
  int64_t *times = must(calloc(profile->processes.entries.count + 1, sizeof *times));
  struct index ends = {0};
  FOR_EACH (source, profile->sources) {
    int64_t last_record = timeline_source_end(*source);
    struct known_end *run = end_of(&ends, OF_RUN, *source, 0);
    run->time = MAX(run->time, last_record);
    take_what_was_seen(&ends, *source);
    if ((*source)->process)
      times[(*source)->process->number] = MAX(times[(*source)->process->number], last_record);
  }
  FOR_EACH (entry, profile->processes.entries) {
    const struct process *process = *entry;
    if (process->state != STATE_CLOSED)
      times[process->number] = end_of_unclosed(&ends, process, times[process->number]);
  }
  index_free(&ends);
  return times;
}

int64_t program_end(const struct source *source, int64_t process_end) {
  int64_t end = process_end;
  FOR_EACH (other, source->process->sources) {
    bool is_other_program =
        (*other)->collector == source->collector || (*other)->executable != source->executable;
    if (is_other_program && (*other)->base_ns > source->base_ns)
      end = MIN(end, (*other)->base_ns);
  }
  return end;
}
