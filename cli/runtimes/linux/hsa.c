/* AMD's HSA runtime: its probes, its checks for the doctor, and why a process did not load the
 * tools library. */
#include "base/files.h"
#include "base/os/libraries.h"
#include "cli/doctor/linux/device_nodes.h"
#include "cli/launch/evidence.h"
#include "cli/launch/surroundings.h"
#include "counters/amd.h"

#include <glob.h>
#include <grp.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define RUNTIME_NAME "libhsa-runtime64.so.1"

/* The command must build and start without HSA, so it declares the little that it uses. */
enum { SYSTEM_VERSION_MAJOR, SYSTEM_VERSION_MINOR };
enum { AGENT_NAME = 0, AGENT_DEVICE = 17, AGENT_PRODUCT_NAME = 0xa009, DEVICE_GPU = 1 };
enum { PACKET_BARRIER_AND = 3, CONDITION_LESS = 2, QUEUE_SLOTS = 64 };

struct trial_queue {
  uint32_t type;
  uint32_t features;
  uint64_t *packets; /* of eight words: the header first, the completion signal last */
  uint64_t doorbell;
};

#define CALL(library, name, ...) ((int (*)(__VA_ARGS__))os_library_function(library, #name))

struct gpu_listing {
  FILE *out;
  void *library;
  size_t count;
  size_t wanted; /* the number of the GPU to keep */
  uint64_t gpu;
};

static int add_if_gpu(uint64_t agent, void *context) {
  struct gpu_listing *listing = context;
  int (*ask)(uint64_t, int, void *) =
      CALL(listing->library, hsa_agent_get_info, uint64_t, int, void *);
  char names[2][65] = {"", ""};
  int type = 0;
  if (!ask(agent, AGENT_DEVICE, &type) && type == DEVICE_GPU) {
    ask(agent, AGENT_PRODUCT_NAME, names[0]);
    ask(agent, AGENT_NAME, names[1]);
    probe_tell(listing->out, "device", "%s (%s)", names[0], names[1]);
    probe_tell(listing->out, "chip", "%s", names[1]);
    if (listing->count++ == listing->wanted)
      listing->gpu = agent;
  }
  return 0;
}

static struct gpu_listing start(FILE *out, const char *runtime, size_t wanted) {
  struct gpu_listing listing = {.out = out, .library = probe_open(out, runtime), .wanted = wanted};
  if (!listing.library)
    return listing;
  int status = CALL(listing.library, hsa_init, void)();
  if (status) {
    probe_tell(out, "error", "hsa_init returned %#x", (unsigned)status);
    return listing;
  }
  uint16_t version[2] = {0};
  CALL(listing.library, hsa_system_get_info, int, void *)(SYSTEM_VERSION_MAJOR, &version[0]);
  CALL(listing.library, hsa_system_get_info, int, void *)(SYSTEM_VERSION_MINOR, &version[1]);
  probe_tell(out, "version", "HSA %u.%u", version[0], version[1]);
  CALL(listing.library, hsa_iterate_agents, __typeof__(&add_if_gpu), void *)(add_if_gpu, &listing);
  return listing;
}

static void tell_devices(FILE *out, const char *runtime) {
  start(out, runtime, 0);
}

/* Sends a barrier through a queue. A kernel would need a compiler. */
static void run_trial(FILE *out, size_t device) {
  struct gpu_listing listing = start(out, RUNTIME_NAME, device);
  void *library = listing.library;
  struct trial_queue *queue = NULL;
  uint64_t signal = 0;
  if (device >= listing.count ||
      CALL(library, hsa_queue_create, uint64_t, uint32_t, uint32_t, void *, void *, uint32_t,
           uint32_t, void *)(listing.gpu, QUEUE_SLOTS, 0, NULL, NULL, UINT32_MAX, UINT32_MAX,
                             (void *)&queue) ||
      CALL(library, hsa_signal_create, int64_t, uint32_t, void *, void *)(1, 0, NULL, &signal)) {
    probe_tell(out, "error", "no queue could be made");
    return;
  }
  CALL(library, hsa_queue_add_write_index_relaxed, void *, uint64_t)(queue, 1);
  memset(queue->packets + 1, 0, 6 * sizeof *queue->packets);
  queue->packets[7] = signal;
  STORE_RELEASE(queue->packets[0], PACKET_BARRIER_AND);
  CALL(library, hsa_signal_store_screlease, uint64_t, int64_t)(queue->doorbell, 0);
  while (CALL(library, hsa_signal_wait_scacquire, uint64_t, int, int64_t, uint64_t,
              int)(signal, CONDITION_LESS, 1, UINT64_MAX, 0))
    continue;
}

static struct amd_table *open_table(FILE *out) {
  char problem[AMD_PROBLEM_SIZE];
  struct amd_table *table = amd_table_open(problem);
  if (!table)
    probe_tell(out, "error", "%s", problem);
  return table;
}

static void tell_chips(FILE *out, const struct counter_query *query) {
  (void)query;
  struct amd_table *table = open_table(out);
  for (size_t at = 0; table && amd_chip_name(table, at); at++)
    probe_tell(out, "known", "%s", amd_chip_name(table, at));
  if (table)
    amd_table_free(table);
}

static void tell_amd_counter(const struct amd_counter *counter, void *out) {
  probe_tell_counter(out, counter->name, counter->unit, counter->description);
}

static void tell_amd_plan(FILE *out, const struct amd_plan *plan) {
  for (const struct amd_choice *choice = plan->choices; choice < plan->choices + plan->count;
       choice++) {
    OWNED char *pass = format_text("pass %zu", choice->pass);
    if (choice->verdict == AMD_PLANNED)
      probe_tell_counter(out, choice->name, pass, choice->counter->description);
    else if (choice->verdict == AMD_UNKNOWN)
      probe_tell(out, "unknown", "%s (the nearest is %s)", choice->name,
                 or_unknown(choice->nearest));
    else
      probe_tell(out, "unavailable", "%s", choice->name);
  }
  probe_tell(out, "passes", "%zu", plan->passes);
}

static void tell_counters(FILE *out, const struct counter_query *query) {
  struct amd_table *table = open_table(out);
  struct amd_plan plan = {0};
  if (!table)
    return;
  if (query->list)
    tell_amd_plan(out, must(amd_plan_make(table, query->chip, query->list, &plan) ? &plan : NULL));
  else
    amd_visit_counters(table, query->chip, tell_amd_counter, out);
  amd_plan_free(&plan);
  amd_table_free(table);
}

/* Why the runtime is likely not to start here, and what to do. New strings. */
struct hsa_obstacle {
  char *cause;
  char *remedy;
};

static struct hsa_obstacle find_obstacle(void) {
  struct stat node;
  bool has_node = stat("/dev/kfd", &node) == 0;
  if (!has_node && access("/sys/module/amdgpu", F_OK) == 0)
    return (struct hsa_obstacle){
        format_text("the amdgpu driver is loaded, but there is no /dev/kfd, as in a container that "
                    "was not given the device"),
        format_text("Start the container with --device /dev/kfd --device /dev/dri.")};
  if (!has_node)
    return (struct hsa_obstacle){
        format_text("there is no /dev/kfd, and the amdgpu driver is not loaded"),
        format_text(
            "Check that this machine has an AMD GPU, and load its driver with `modprobe amdgpu`.")};
  const struct group *group = getgrgid(node.st_gid);
  if (eaccess("/dev/kfd", R_OK | W_OK) != 0)
    return (struct hsa_obstacle){
        format_text("you may not open /dev/kfd"),
        format_text("Join the group %s and log in again. In a container, add it with --group-add.",
                    group ? group->gr_name : "render")};
  return (struct hsa_obstacle){
      format_text("/dev/kfd can be opened, so most likely a /dev/dri/renderD* node cannot, or else "
                  "the runtime does not suit the driver"),
      format_text("Run `gputap doctor`, and look for amdgpu in the kernel's log.")};
}

static void check_amd_counters(struct examination *examination) {
  glob_t files = {0};
  glob("/sys/class/drm/card*/device/power_dpm_force_performance_level", 0, NULL, &files);
  if (!files.gl_pathc)
    add_check(examination, "counters", VERDICT_ABSENT, NULL,
              "no AMD device has a performance level");
  for (size_t at = 0; at < files.gl_pathc; at++) {
    OWNED char *level = read_file(files.gl_pathv[at], 64, NULL);
    add_check(examination, "counters", VERDICT_OK, NULL, "%s is %.*s, and you may%s change it",
              files.gl_pathv[at], (int)strcspn(or_unknown(level), "\n"), or_unknown(level),
              eaccess(files.gl_pathv[at], W_OK) ? " not" : "");
  }
  globfree(&files);
}

static void examine(struct examination *examination) {
  struct probe_result runtime = list_devices(examination);
  OWNED char *tools_library = check_collector(examination, probe_value(&runtime, "version"));
  check_variables(examination);
  bool has_driver = access("/sys/module/amdgpu", F_OK) == 0;
  add_check(examination, "driver", has_driver ? VERDICT_OK : VERDICT_ABSENT, NULL,
            "the amdgpu module is%s loaded", has_driver ? "" : " not");
  bool has_device = check_device_nodes(examination, "/dev/kfd");
  if (!has_device)
    add_check(examination, "device node", has_driver ? VERDICT_WARNING : VERDICT_ABSENT,
              has_driver ? "In a container, pass --device /dev/kfd --device /dev/dri." : NULL,
              "there is no /dev/kfd");
  struct hsa_obstacle obstacle = find_obstacle();
  OWNED char *cause = obstacle.cause;
  OWNED char *remedy = obstacle.remedy;
  OWNED char *advice = format_text("Cause: %s. %s", cause, remedy);
  check_runtime(examination, &runtime, has_device, advice);
  check_devices(examination, &runtime, tools_library);
  check_amd_counters(examination);
  probe_result_free(&runtime);
}

static bool explain_if_unavailable(const struct investigation *investigation, const char *who,
                                   const char *runtime) {
  struct probe_result probe = RUN_PROBE(PROBE_TIME_LIMIT_S, "devices", "hsa", runtime);
  const char *error = probe_error(&probe);
  /* A runtime that was built for another glibc does not load here, so only the device can tell. */
  bool unavailable =
      error && (probe_value(&probe, "path") || eaccess("/dev/kfd", R_OK | W_OK) != 0);
  if (unavailable) {
    struct hsa_obstacle obstacle = find_obstacle();
    diagnosis_add_evidence(DIAGNOSE(investigation->diagnoses, HSA_DOES_NOT_START, who,
                                    obstacle.cause, obstacle.remedy),
                           "a probe of %s: %s", runtime, error);
    free(obstacle.cause);
    free(obstacle.remedy);
  }
  probe_result_free(&probe);
  return unavailable;
}

static bool has_rocprofiler(const struct sighting *sighting) {
  FOR_EACH (path, sighting->libraries)
    if (starts_with(base_name(*path), "librocprofiler-register"))
      return true;
  return false;
}

static bool explain_silence(const struct investigation *investigation,
                            const struct sighting *sighting,
                            const struct runtime_support *runtime) {
  const struct runtime_use *use = &sighting->uses[API_HSA];
  if (!investigation->recorded_nothing && !use->has_device_node)
    return false;
  if (explain_unreachable(investigation, sighting) ||
      explain_lost_variable(investigation, sighting, runtime))
    return true;
  OWNED char *who = sighting_name(sighting);
  if (!use->has_device_node && can_stand_in_for(sighting) &&
      explain_if_unavailable(investigation, who, use->library))
    return true;
  if (!use->has_collector && has_rocprofiler(sighting))
    return DIAGNOSE(investigation->diagnoses, TOOLS_SKIPPED, who);
  return (use->has_collector || use->has_device_node) &&
         explain_silent_collector(investigation, sighting, runtime);
}

const struct runtime_support hsa_support = {
    .api = API_HSA,
    .title = "HSA",
    .collector = "libgputap_hsa.so",
    .entry_point = "OnLoad",
    /* From ROCm 6.1, a process with rocprofiler in it skips the first without the second. */
    .variables = {{"HSA_TOOLS_LIB", .separator = " "},
                  {"HSA_TOOLS_ROCPROFILER_V1_TOOLS", .value = "1"}},
    .unusable_characters = "\"\\",
    .library = RUNTIME_NAME,
    .library_files = "libhsa-runtime64.so*",
    .device_node = "/dev/kfd",
    .linking_shows_use = true,
    .list_devices = tell_devices,
    .run_trial = run_trial,
    .chip_prefix = "gfx",
    .counter_source = "AMD's table",
    .list_chips = tell_chips,
    .list_counters = tell_counters,
    .examine = examine,
    .explain_silence = explain_silence,
};
