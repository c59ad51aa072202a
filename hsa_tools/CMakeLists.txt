add_collector(gputap_hsa
  agents.c
  aqlprofile.c
  code_objects.c
  constants.c
  entry.c
  executables.c
  flights.c
  generated/wrappers.c
  markers.c
  memory.c
  meters.c
  queues.c
  registers.c
  system_clock.c
  tables.c
  turns.c
  waits.c)
target_link_libraries(gputap_hsa PRIVATE gputap_counters)
target_include_directories(gputap_hsa SYSTEM PRIVATE ${HSA_INCLUDE_DIR})
