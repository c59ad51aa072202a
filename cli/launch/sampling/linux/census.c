#include "cli/launch/sampling/linux/census.h"

#include "base/os/clocks.h"
#include "base/os/directories.h"
#include "cli/launch/linux/descendants.h"
#include "cli/launch/side_process.h"
#include "support/text.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* New ids are asked about one by one. A scan of all descendants catches what that misses. */
enum { MOST_NEW_IDS = 256, SCAN_REST_FACTOR = 500, LONE_SCAN_REST_FACTOR = 100 };

static uint64_t read_last_id(int load_file) {
  char text[128] = "";
  const char *last = pread(load_file, text, sizeof text - 1, 0) > 0 ? strrchr(text, ' ') : NULL;
  return last ? strtoull(last, NULL, 10) : 0;
}

struct census census_create(const struct settings *settings, uint32_t root, uint32_t except) {
  struct census census = {.settings = settings,
                          .root = root,
                          .except = except,
                          .load_file = open("/proc/loadavg", O_RDONLY | O_CLOEXEC)};
  census.last_id = read_last_id(census.load_file);
  return census;
}

static bool read_ids(uint32_t tid, struct task_ids *ids) {
  OWNED char *status = procfs_read((pid_t)tid, "status", NULL);
  return status && parse_task_ids(status, ids);
}

/* As the process sees it. The first process of a namespace has none there. */
static uint64_t own_parent(const struct task_ids *ids) {
  struct task_ids parent;
  return ids->own_process != 1 && read_ids(ids->parent, &parent) ? parent.own_process
                                                                 : GTAP_UNKNOWN;
}

static void add_thread(struct census *census, uint32_t tid, const struct task_ids *ids) {
  struct watched_process *process = map_get(&census->processes, ids->process);
  if (!process) {
    process = watched_process_create(ids, own_parent(ids), census->settings);
    must(map_put(&census->processes, ids->process, process) ? process : NULL);
  }
  struct watched_thread *thread = watched_thread_create(process, tid, ids);
  thread->last_scan = census->scans;
  must(map_put(&census->threads_by_id, tid, thread) ? thread : NULL);
  APPEND(census->threads, thread);
}

/* Returns false if there is no such thread, ours or not. */
static bool consider_id(struct census *census, uint32_t tid) {
  struct task_ids ids;
  if (map_get(&census->threads_by_id, tid))
    return true;
  if (!read_ids(tid, &ids))
    return false;
  bool is_ours = map_get(&census->processes, ids.process) ||
                 map_get(&census->processes, ids.parent) || ids.parent == census->root;
  if (is_ours && ids.process != census->except && !is_side_process(ids.process))
    add_thread(census, tid, &ids);
  return true;
}

static void consider_new_ids(struct census *census, uint64_t last_id) {
  FOR_EACH (id, census->absent_ids)
    consider_id(census, (uint32_t)*id);
  census->absent_ids.count = 0;
  for (uint64_t id = census->last_id + 1; id <= last_id; id++)
    if (!consider_id(census, (uint32_t)id))
      APPEND(census->absent_ids, id);
}

static void take_listed_thread(const char *name, void *context) {
  struct census *census = context;
  uint32_t tid = (uint32_t)strtoul(name, NULL, 10);
  struct watched_thread *thread = map_get(&census->threads_by_id, tid);
  struct task_ids ids;
  if (thread)
    thread->last_scan = census->scans;
  else if (tid && read_ids(tid, &ids))
    add_thread(census, tid, &ids);
}

static void scan(struct census *census, bool is_only_way) {
  uint64_t cpu_before = os_thread_cpu_ns();
  census->scans++;
  struct pids descendants = descendants_find((pid_t)census->root, (pid_t)census->except);
  FOR_EACH (pid, descendants) {
    OWNED char *threads = format_text("/proc/%d/task", *pid);
    os_list_directory(threads, take_listed_thread, census);
  }
  free(descendants.items);
  /* A look finds the end of the others. */
  FOR_EACH (thread, census->threads)
    (*thread)->has_ended |= (*thread)->last_scan != census->scans && !(*thread)->has_sample;
  uint64_t cost = os_thread_cpu_ns() - cpu_before;
  census->next_scan_ns = os_steady_ns() + (is_only_way ? cost * LONE_SCAN_REST_FACTOR
                                                       : NS_PER_SECOND + cost * SCAN_REST_FACTOR);
}

static void remove_thread(struct census *census, struct watched_thread *thread) {
  struct watched_process *process = thread->process;
  map_take(&census->threads_by_id, thread->files.tid);
  watched_thread_free(thread);
  if (!process->thread_count)
    watched_process_free(map_take(&census->processes, process->space.pid));
}

static void remove_ended(struct census *census) {
  size_t kept = 0;
  FOR_EACH (thread, census->threads)
    if ((*thread)->has_ended)
      remove_thread(census, *thread);
    else
      census->threads.items[kept++] = *thread;
  census->threads.count = kept;
}

void census_update(struct census *census) {
  remove_ended(census);
  uint64_t last_id = read_last_id(census->load_file);
  bool are_few = last_id - census->last_id <= MOST_NEW_IDS;
  if (last_id && are_few)
    consider_new_ids(census, last_id);
  if ((last_id && !are_few) || os_steady_ns() >= census->next_scan_ns)
    scan(census, !last_id);
  census->last_id = last_id;
}

void census_free(struct census *census) {
  FOR_EACH (thread, census->threads)
    remove_thread(census, *thread);
  free((void *)census->threads.items);
  free(census->absent_ids.items);
  map_free(&census->threads_by_id);
  map_free(&census->processes);
  if (census->load_file >= 0)
    close(census->load_file);
}
