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
  queues.c
  relay.c)
target_include_directories(gputap_opencl SYSTEM PRIVATE ${OPENCL_INCLUDE_DIR})
