#include "merge/life.h"

#include "base/os/machine.h"
#include "base/os/processes.h"

struct viewpoint {
  uint8_t boot_id[16];
  uint64_t pid_namespace;
};

struct launches {
  struct launch_place key;
  bool are_there;
  bool may_go_on;
};

/* `header` says where the process is. */
static enum life life_of(const struct viewpoint *here, const struct gtap_header *header,
                         uint64_t pid, uint64_t start) {
  static const enum life lives[] = {
      [PROCESS_GONE] = LIFE_OVER, [PROCESS_RUNNING] = LIFE_RUNNING, [PROCESS_HIDDEN] = LIFE_HIDDEN};
  if (memcmp(header->boot_id, here->boot_id, sizeof header->boot_id) != 0)
    return LIFE_ON_OTHER_HOST;
  if (header->pid_namespace != here->pid_namespace)
    return LIFE_IN_OTHER_CONTAINER;
  return lives[os_process_presence((uint32_t)pid, start)];
}

const struct ending *command_ending(const struct source *launcher) {
  const struct ending *last = NULL;
  FOR_EACH (ending, launcher->endings)
    last = ending->orphan ? last : ending;
  return last;
}

static struct launches *launches_at(struct index *places, const struct source *source) {
  struct launch_place place = launch_place_of(source);
  return index_entry(places, &place, sizeof place, sizeof(struct launches));
}

/* A process that cannot be seen from here is over if the launchers beside it saw everything end. */
static void ask_launchers(struct profile *profile) {
  struct index places = {0};
  FOR_EACH (source, profile->sources) {
    if (!(*source)->is_launcher)
      continue;
    struct launches *launches = launches_at(&places, *source);
    launches->are_there = true;
    launches->may_go_on |=
        (*source)->survivors.count || !(command_ending(*source) || (*source)->header.closed_ticks);
  }
  FOR_EACH (source, profile->sources) {
    const struct launches *launches = launches_at(&places, *source);
    if ((*source)->life != LIFE_RUNNING && launches->are_there && !launches->may_go_on)
      (*source)->life = LIFE_OVER;
  }
  index_free(&places);
}

void find_lives(struct profile *profile) {
  struct viewpoint here = {.pid_namespace = os_pid_namespace()};
  os_boot_id(here.boot_id);
  FOR_EACH (source, profile->sources) {
    const struct gtap_header *header = &(*source)->header;
    (*source)->life = header->closed_ticks
                          ? LIFE_OVER
                          : life_of(&here, header, header->pid, header->process_start);
    FOR_EACH (survivor, (*source)->survivors)
      survivor->life = life_of(&here, header, survivor->pid, survivor->start);
  }
  ask_launchers(profile);
  FOR_EACH (entry, profile->processes.entries) {
    struct process *process = *entry;
    if (process->latest->header.closed_ticks)
      process->state = STATE_CLOSED;
    else
      process->state = process->latest->life == LIFE_RUNNING ? STATE_RUNNING : STATE_UNCLOSED;
  }
}
