add_collector(gputap_opencl
  builds.c
  commands.c
  constants.c
  destruction.c
  devices.c
  enqueue.c
  entry.c
  events.c
  extensions.c
  generated/wrappers.c
  idle_loaders.c
  kernels.c
  loaders.c
  lock.c
  memory.c
  pending.c
  programs.c
  queues.c
  relay.c variants.c)
include_directories(SYSTEM ${OPENCL_INCLUDE_DIR})
