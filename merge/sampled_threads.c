#include "merge/sampled_threads.h"

enum { MOST_GENERATIONS = 64 }; /* a damaged file can make a circle of parents */

void sampled_threads_take(struct profile *profile, struct source *launcher,
                          const struct record *record) {
  const uint64_t *fields = record->fields;
  struct process_key process_key = {launcher->machine, fields[SAMPLED_PID_NAMESPACE],
                                    fields[SAMPLED_PID], fields[SAMPLED_PROCESS_START],
                                    source_has_note(launcher, GTAP_NOTE_BLOCK, NULL) ? launcher->run
                                                                                     : NULL};
  struct sampled_process *process =
      index_entry(&profile->sampled_processes, &process_key, sizeof process_key, sizeof *process);
  if (!process->launcher) {
    process->number = profile->sampled_processes.entries.count - 1;
    process->launcher = launcher;
    process->parent_pid = fields[SAMPLED_PARENT];
  }
  process->executable = intern_field(&profile->strings, record, SAMPLED_EXECUTABLE);

  struct sampled_thread_key key = {process, fields[SAMPLED_THREAD]};
  size_t known = profile->sampled_threads.entries.count;
  struct sampled_thread *thread =
      index_entry(&profile->sampled_threads, &key, sizeof key, sizeof *thread);
  if (profile->sampled_threads.entries.count > known)
    thread->number = known;
  thread->name = intern_field(&profile->strings, record, SAMPLED_NAME);
  map_put(&launcher->sampled_threads, fields[SAMPLED_ID], thread);
}

static uint64_t hash_of_pid(const struct sampled_process *relative, uint64_t pid) {
  const uint64_t words[] = {(uintptr_t)relative->launcher, relative->key.pid_namespace, pid};
  return map_hash(0, words, sizeof words);
}

static void find_recorder(const struct map *by_pid, struct sampled_process *process) {
  const struct sampled_process *ancestor = process;
  for (size_t step = 0; !ancestor->process && step < MOST_GENERATIONS; step++)
    if (!(ancestor = map_get(by_pid, hash_of_pid(ancestor, ancestor->parent_pid))))
      return;
  process->recorder = ancestor->process;
}

/* One that ended inside a block does not have that in its key. */
static struct process *process_with_key(const struct map *with_files, struct process_key key) {
  struct process *found = map_get(with_files, map_hash(0, &key, sizeof key));
  key.block = NULL;
  return found ? found : map_get(with_files, map_hash(0, &key, sizeof key));
}

void sampled_threads_link(struct profile *profile) {
  struct map with_files = {0};
  struct map by_pid = {0};
  FOR_EACH (entry, profile->processes.entries)
    map_put(&with_files, map_hash(0, *entry, sizeof(struct process_key)), *entry);
  FOR_EACH (entry, profile->sampled_processes.entries) {
    struct sampled_process *process = *entry;
    process->process = process_with_key(&with_files, process->key);
    map_put(&by_pid, hash_of_pid(process, process->key.pid), process);
  }
  FOR_EACH (entry, profile->sampled_processes.entries)
    find_recorder(&by_pid, *entry);
  map_free(&with_files);
  map_free(&by_pid);
}
