#include "cli/launch/linux/descendants.h"

#include "base/files.h"
#include "base/os/files.h"
#include "base/os/linux/procfs.h"
#include "base/os/paths.h"
#include "cli/launch/side_process.h"
#include "cli/launch/surroundings.h"
#include "cli/runtimes/table.h"
#include "format/format.h"

#include <dirent.h>
#include <elf.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

/* Calls `visit` with each entry of a /proc directory that is a number. */
static void for_each_id(const char *path, void (*visit)(pid_t, pid_t, struct pids *), pid_t parent,
                        struct pids *found) {
  DIR *directory = opendir(path);
  for (const struct dirent *entry; directory && (entry = readdir(directory));) {
    pid_t id = (pid_t)strtol(entry->d_name, NULL, 10);
    if (id > 0)
      visit(id, parent, found);
  }
  if (directory)
    closedir(directory);
}

static void add_children_of_thread(pid_t thread, pid_t parent, struct pids *found) {
  OWNED char *name = format_text("task/%d/children", thread);
  OWNED char *list = procfs_read(parent, name, NULL);
  char *at = list;
  for (pid_t child; at && (child = (pid_t)strtol(at, &at, 10)) > 0;)
    APPEND(*found, child);
}

static void add_if_child(pid_t pid, pid_t parent, struct pids *found) {
  struct process_stat stat;
  if (procfs_stat(pid, &stat) && stat.parent == parent)
    APPEND(*found, pid);
}

struct pids descendants_find(pid_t root, pid_t except) {
  bool kernel_lists_children = access("/proc/thread-self/children", F_OK) == 0;
  struct pids found = {0};
  if (procfs_is_usable())
    APPEND(found, root);
  for (size_t at = 0; at < found.count; at++) {
    OWNED char *threads = format_text("/proc/%d/task", found.items[at]);
    if (kernel_lists_children)
      for_each_id(threads, add_children_of_thread, found.items[at], &found);
    else
      for_each_id("/proc", add_if_child, found.items[at], &found);
  }
  size_t kept = 0;
  for (size_t at = root == getpid(); at < found.count; at++)
    if (found.items[at] != except && !is_side_process((uint32_t)found.items[at]))
      found.items[kept++] = found.items[at];
  found.count = kept;
  return found;
}

static bool lead_to_one_file(const char *path, const char *other) {
  struct file_status a;
  struct file_status b;
  return os_path_status(path, &a) && os_path_status(other, &b) && is_same_file(a.id, b.id);
}

/* As in a container, where a path may name another file than it does here. */
static bool has_other_mounts(pid_t pid) {
  OWNED char *mounts = format_text("/proc/%d/ns/mnt", pid);
  OWNED char *root = format_text("/proc/%d/root", pid);
  return !lead_to_one_file(mounts, "/proc/self/ns/mnt") || !lead_to_one_file(root, "/");
}

static void take_library(struct sighting *sighting, struct watch *watch, const char *path) {
  OWNED char *its_own =
      sighting->has_other_mounts ? format_text("/proc/%u/root%s", sighting->pid, path) : NULL;
  bool differs = its_own && access(its_own, F_OK) == 0 && !lead_to_one_file(its_own, path);
  watch_add_library(watch, sighting, differs ? its_own : path);
}

/* A line begins "START-END rwxp". */
static void take_mapping(struct sighting *sighting, struct watch *watch, char *line) {
  static const char deleted[] = " (deleted)";
  char *path = strchr(line, '/');
  const char *permissions = strchr(line, ' ');
  if (!path || !permissions)
    return;
  FOR_EACH_RUNTIME (runtime)
    sighting->uses[runtime->api].has_device_node |=
        runtime->device_node && starts_with(path, runtime->device_node);
  if (starts_with(permissions, " r-x"))
    take_library(sighting, watch, path);
  if (ends_with(path, deleted))
    path[strlen(path) - strlen(deleted)] = '\0';
  if (starts_with(permissions, " rw-s") && ends_with(path, GTAP_SUFFIX))
    sighting_add_result_file(sighting, path);
}

static void read_maps(struct sighting *sighting, struct watch *watch) {
  OWNED char *maps = procfs_read((pid_t)sighting->pid, "maps", NULL);
  sighting->privileged = !maps && (errno == EACCES || errno == EPERM);
  sighting->has_other_mounts = has_other_mounts((pid_t)sighting->pid);
  for (char *rest = maps, *line; (line = strsep(&rest, "\n"));)
    take_mapping(sighting, watch, line);
}

static struct strings read_list(pid_t pid, const char *name) {
  size_t length = 0;
  OWNED char *bytes = procfs_read(pid, name, &length);
  return strings_from_bytes(bytes, length);
}

static bool is_secure_execution(pid_t pid) {
  size_t length = 0;
  OWNED char *bytes = procfs_read(pid, "auxv", &length);
  Elf64_auxv_t entry;
  for (size_t at = 0; bytes && at + sizeof entry <= length; at += sizeof entry)
    if (((Elf64_auxv_t *)memcpy(&entry, bytes + at, sizeof entry))->a_type == AT_SECURE)
      return entry.a_un.a_val;
  return false;
}

/* False if the process has gone meanwhile, when all its files read as empty. */
static bool read_details(struct sighting *sighting) {
  pid_t pid = (pid_t)sighting->pid;
  struct strings environment = read_list(pid, "environ");
  FOR_EACH_RUNTIME (runtime) {
    struct runtime_use *use = &sighting->uses[runtime->api];
    OWNED char *preloading = format_text("LD_PRELOAD=*%s", runtime->library_files);
    /* A process may overwrite its first variables, to show a title. */
    use->lost_variable = !use->has_collector && !names_collector(&environment, runtime);
    FOR_EACH (entry, environment)
      use->is_preloaded |= os_pattern_matches(preloading, *entry);
  }
  sighting->variables = recording_variables_of(&environment);
  strings_free(&environment);
  OWNED char *directory = format_text("/proc/%d/cwd", pid);
  sighting->directory = realpath(directory, NULL);
  OWNED char *entry = format_text("/proc/%d", pid);
  struct file_status status;
  sighting->has_other_user = !os_path_status(entry, &status) || status.owner != geteuid();
  OWNED char *link = format_text("/proc/%d/exe", pid);
  sighting->executable = realpath(link, NULL);
  sighting->privileged |= is_secure_execution(pid);
  sighting->own_pid = (uint32_t)procfs_own_pid(pid);
  sighting->arguments = read_list(pid, "cmdline");
  return sighting->arguments.count;
}

/* Then its libraries were its parent's, and its command line is the new program's. */
static bool has_since_run_another_program(const struct sighting *sighting) {
  struct process_stat stat;
  return sighting->forked && !(procfs_stat((pid_t)sighting->pid, &stat) && stat.forked);
}

static void look_into(struct observers *observers, pid_t pid, const struct process_stat *stat) {
  struct watch *watch = observers->watch;
  stop_causes_add_process(&observers->stop_causes, pid, stat);
  struct sighting sighting = {
      .pid = (uint32_t)pid, .start_time = stat->start_time, .forked = stat->forked};
  read_maps(&sighting, watch);
  bool of_interest = sighting.privileged;
  for (enum backend api = 0; api < API_COUNT; api++) {
    of_interest |= sighting_uses(&sighting, api);
    watch->collector_seen |= sighting.uses[api].has_collector;
  }
  if (of_interest)
    followed_add(&observers->followed, pid);
  if (of_interest && read_details(&sighting) && !has_since_run_another_program(&sighting))
    watch_keep(watch, &sighting);
  else
    sighting_free(&sighting);
}

void descendants_list_survivors(struct supervision *result) {
  struct pids descendants = descendants_find(getpid(), 0);
  FOR_EACH (pid, descendants) {
    struct process_stat stat;
    if (procfs_stat(*pid, &stat) && !procfs_has_ended(&stat))
      APPEND(result->survivors, (struct living_process){(uint32_t)*pid, stat.start_time});
  }
  free(descendants.items);
}

struct mapped_size {
  uint64_t bytes;
  bool is_settled; /* it was the same at the sample before */
};

void descendants_sample(struct observers *observers, pid_t root, pid_t except) {
  struct watch *watch = observers->watch;
  struct pids descendants = descendants_find(root, except);
  struct map sizes = {0};
  FOR_EACH (pid, descendants) {
    struct process_stat stat;
    if (!procfs_stat(*pid, &stat) || !stat.mapped_bytes)
      continue;
    stop_causes_check_cpu(&observers->stop_causes, *pid);
    const struct mapped_size *before = map_get(&watch->sizes, (uint64_t)*pid);
    struct mapped_size *size = NEW(struct mapped_size);
    *size = (struct mapped_size){stat.mapped_bytes, before && before->bytes == stat.mapped_bytes};
    /* Reading the maps holds up the process's own mmap calls, so skip it while nothing changes.
     * One look is too few: in the middle of dlopen, the size may already be the final one. */
    if (!size->is_settled || !before->is_settled)
      look_into(observers, *pid, &stat);
    free(map_take(&sizes, (uint64_t)*pid));
    must(map_put(&sizes, (uint64_t)*pid, size) ? size : NULL);
  }
  map_free_with_values(&watch->sizes);
  watch->sizes = sizes;
  free(descendants.items);
}
