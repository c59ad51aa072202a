/* The requests to /dev/kfd. They go by number, since their sizes differ between releases. */
#include "tests/hsa/driver/driver.h"

#define NUMBER(name) _IOC_NR(AMDKFD_IOC_##name)

/* These are newer than Debian 12's header. */
enum { EXPORT_DMABUF = 0x24, RUNTIME_ENABLE = 0x25 };

static int tell_version(struct kfd_ioctl_get_version_args *request) {
  request->major_version = 1;
  request->minor_version = 17;
  return 0;
}

/* All from one reading, so that the runtime's conversion of ticks is exact. */
static int tell_clocks(struct kfd_ioctl_get_clock_counters_args *request) {
  request->gpu_clock_counter = gpu_ticks();
  request->system_clock_counter = (request->gpu_clock_counter - TICK_ORIGIN) * NS_PER_TICK;
  request->cpu_clock_counter = request->system_clock_counter;
  request->system_clock_freq = NS_PER_SECOND;
  return 0;
}

/* A GPU reaches all of the process's addresses. LDS and scratch lie above them. */
static int tell_apertures(struct kfd_ioctl_get_process_apertures_new_args *request) {
  struct kfd_process_device_apertures *list = at_address(request->kfd_process_device_apertures_ptr);
  unsigned room = request->num_of_nodes;
  request->num_of_nodes = room ? MIN(room, gpu_count()) : gpu_count();
  for (unsigned at = 0; at < MIN(room, gpu_count()); at++)
    list[at] = (struct kfd_process_device_apertures){.gpu_id = GPU_ID_BASE + 1 + at,
                                                     .gpuvm_base = 1 << 16,
                                                     .gpuvm_limit = (1ULL << 47) - 1,
                                                     .lds_base = 1ULL << 48,
                                                     .lds_limit = 1ULL << 48 | UINT32_MAX,
                                                     .scratch_base = 2ULL << 48,
                                                     .scratch_limit = 2ULL << 48 | UINT32_MAX};
  return 0;
}

/* A negative mode only asks. */
static int keep_xnack_off(struct kfd_ioctl_set_xnack_mode_args *request) {
  if (request->xnack_enabled > 0)
    return EPERM;
  request->xnack_enabled = 0;
  return 0;
}

/* A buffer is within every GPU's reach from the start. Unmapping has the same arguments. */
static int accept_mapping(struct kfd_ioctl_map_memory_to_gpu_args *request) {
  request->n_success = request->n_devices;
  return 0;
}

int answer_request(unsigned number, void *arguments) {
  switch (number) {
  case NUMBER(GET_VERSION):
    return tell_version(arguments);
  case NUMBER(GET_CLOCK_COUNTERS):
    return tell_clocks(arguments);
  case NUMBER(GET_PROCESS_APERTURES_NEW):
    return tell_apertures(arguments);
  case NUMBER(SET_XNACK_MODE):
    return keep_xnack_off(arguments);
  case NUMBER(ALLOC_MEMORY_OF_GPU):
    return allocate_memory(arguments);
  case NUMBER(FREE_MEMORY_OF_GPU):
    return free_memory(arguments);
  case NUMBER(AVAILABLE_MEMORY):
    return available_memory(arguments);
  case NUMBER(MAP_MEMORY_TO_GPU):
  case NUMBER(UNMAP_MEMORY_FROM_GPU):
    return accept_mapping(arguments);
  case EXPORT_DMABUF:
    return export_buffer(arguments);
  case NUMBER(SVM):
    return access_attributes(arguments);
  case NUMBER(CREATE_EVENT):
    return create_event(arguments);
  case NUMBER(DESTROY_EVENT):
    return destroy_event(arguments);
  case NUMBER(SET_EVENT):
    return set_event(((struct kfd_ioctl_set_event_args *)arguments)->event_id);
  case NUMBER(WAIT_EVENTS):
    return wait_for_events(arguments);
  case NUMBER(CREATE_QUEUE):
    return create_queue(arguments);
  case NUMBER(UPDATE_QUEUE):
    return update_queue(arguments);
  case NUMBER(SET_CU_MASK):
    return mask_queue(arguments);
  case NUMBER(DESTROY_QUEUE):
    return destroy_queue(arguments);
  case NUMBER(ACQUIRE_VM):
  case NUMBER(ALLOC_QUEUE_GWS):
  case NUMBER(GET_TILE_CONFIG):
  case NUMBER(RESET_EVENT):
  case NUMBER(SET_MEMORY_POLICY):
  case NUMBER(SET_SCRATCH_BACKING_VA):
  case NUMBER(SET_TRAP_HANDLER):
  case RUNTIME_ENABLE:
    return 0;
  default:
    return EINVAL;
  }
}
