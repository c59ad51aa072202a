#include "cli/probe/hsa_probe.h"

#include "recorder/libraries.h"

#include <dlfcn.h>
#include <grp.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The command must build and start without HSA, so it declares the little that it uses. */
enum { SYSTEM_VERSION_MAJOR, SYSTEM_VERSION_MINOR };
enum { AGENT_NAME = 0, AGENT_DEVICE = 17, AGENT_PRODUCT_NAME = 0xa009, DEVICE_GPU = 1 };
enum { PACKET_BARRIER_AND = 3, CONDITION_LESS = 2, QUEUE_SLOTS = 64, MOST_GPUS = 64 };

struct queue {
  uint32_t type;
  uint32_t features;
  uint64_t *packets; /* of eight words: the header first, the completion signal last */
  uint64_t doorbell;
};

#define CALL(library, name, ...) ((int (*)(__VA_ARGS__))function_at(dlsym(library, #name)))

struct listing {
  FILE *out;
  void *library;
  uint64_t gpus[MOST_GPUS];
  size_t count;
};

static int add_if_gpu(uint64_t agent, void *context) {
  struct listing *listing = context;
  int (*ask)(uint64_t, int, void *) =
      CALL(listing->library, hsa_agent_get_info, uint64_t, int, void *);
  char names[2][65] = {"", ""};
  int type = 0;
  if (!ask(agent, AGENT_DEVICE, &type) && type == DEVICE_GPU && listing->count < MOST_GPUS) {
    ask(agent, AGENT_PRODUCT_NAME, names[0]);
    ask(agent, AGENT_NAME, names[1]);
    probe_tell(listing->out, "device", "%s (%s)", names[0], names[1]);
    probe_tell(listing->out, "chip", "%s", names[1]);
    listing->gpus[listing->count++] = agent;
  }
  return 0;
}

static struct listing start(FILE *out, const char *runtime) {
  struct listing listing = {.out = out, .library = probe_open(out, runtime)};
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

void hsa_list_devices(FILE *out, const void *runtime) {
  start(out, runtime);
}

void hsa_run_trial(FILE *out, const void *trial) {
  const struct hsa_trial *wanted = trial;
  OWNED char *quoted = format_text("\"%s\"", wanted->tools_library);
  setenv("HSA_TOOLS_LIB", quoted, 1);
  struct listing listing = start(out, HSA_RUNTIME_NAME);
  void *library = listing.library;
  struct queue *queue = NULL;
  uint64_t signal = 0;
  if (wanted->device >= listing.count ||
      CALL(library, hsa_queue_create, uint64_t, uint32_t, uint32_t, void *, void *, uint32_t,
           uint32_t, void *)(listing.gpus[wanted->device], QUEUE_SLOTS, 0, NULL, NULL, UINT32_MAX,
                             UINT32_MAX, (void *)&queue) ||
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

struct hsa_obstacle hsa_find_obstacle(void) {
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
