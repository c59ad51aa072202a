add_library(newer_hsa SHARED copies.c counted_queues.c descriptors.c hardware.c intercept.c queues.c
                             tables.c waits.c)
target_link_libraries(newer_hsa PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(newer_hsa PRIVATE -Wl,-z,nodelete)

add_library(other_tool MODULE other_tool.c)
target_link_libraries(other_tool PRIVATE newer_hsa)

add_executable(newer_scenarios ../programs/batches.c ../programs/blocked.c
                               ../programs/newer_functions.c ../programs/packets.c ../programs/rig.c)
target_link_libraries(newer_scenarios PRIVATE newer_hsa scenario ${HSA_LIBRARY})
