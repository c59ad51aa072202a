add_collector(gputap_opencl
  builds.c
  commands.c
  constants.c
  devices.c
  enqueue.c
  entry.c
  events.c
  extensions.c
  generated/wrappers.c
  kernels.c
  lock.c
  memory.c
  programs.c
  queues.c
  relay.c)
include_directories(SYSTEM ${OPENCL_INCLUDE_DIR})
