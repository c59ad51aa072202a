#include "merge/family.h"

struct pid_holder {
  struct pid_holder_key {
    const struct machine *machine;
    uint64_t pid_namespace;
    uint64_t pid;
    const char *run;
  } key;
  struct process *process;
};

static struct process **holder_of(struct index *holders, const struct process *relative,
                                  uint64_t pid) {
  struct pid_holder_key key = {relative->key.machine, relative->key.pid_namespace, pid,
                               relative->latest->run};
  return &((struct pid_holder *)index_entry(holders, &key, sizeof key, sizeof(struct pid_holder)))
              ->process;
}

struct numbers family_ancestor_ids(const struct source *source) {
  struct numbers ids = {0};
  APPEND(ids, source->header.parent_pid);
  FOR_EACH (note, source->notes) {
    char *rest = strcmp(note->name, GTAP_NOTE_ANCESTORS) == 0 ? (char *)note->text : NULL;
    for (uint64_t pid; rest && (pid = strtoull(rest, &rest, 10));)
      APPEND(ids, pid);
  }
  return ids;
}

/* A shell, or a server that forks workers, may stand between them and record nothing. */
static struct process *nearest_ancestor(struct index *holders, const struct process *process) {
  struct numbers ids = family_ancestor_ids(process->sources.items[0]);
  struct process *found = NULL;
  for (size_t at = 0; !found && at < ids.count; at++)
    found = *holder_of(holders, process, ids.items[at]);
  free(ids.items);
  return found;
}

/* Start times are coarse, and within one tick the ids rise. */
static int compare_starts(const void *left, const void *right) {
  const struct process_key *a = &(*(struct process *const *)left)->key;
  const struct process_key *b = &(*(struct process *const *)right)->key;
  return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(a->pid, b->pid);
}

/* In the order of their starts, an id stands for the process that had it then. */
void family_link(struct profile *profile) {
  ARRAY(struct process *) processes = {0};
  struct index holders = {0};
  FOR_EACH (entry, profile->processes.entries)
    APPEND(processes, *entry);
  SORT(processes, compare_starts);
  FOR_EACH (entry, processes) {
    struct process *process = *entry;
    struct process *parent = nearest_ancestor(&holders, process);
    *holder_of(&holders, process, process->key.pid) = process;
    if (!parent)
      continue;
    process->parent = parent;
    process->next_sibling = parent->first_child;
    parent->first_child = process;
  }
  index_free(&holders);
  free(processes.items);
}
