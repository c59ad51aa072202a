add_collector(gputap_hsa
  agents.c
  constants.c
  entry.c
  executables.c
  flights.c
  generated/wrappers.c
  markers.c
  memory.c
  queues.c
  registers.c
  system_clock.c
  tables.c
  waits.c)
target_include_directories(gputap_hsa SYSTEM PRIVATE ${HSA_INCLUDE_DIR})
