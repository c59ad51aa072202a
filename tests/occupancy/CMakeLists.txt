# One level below the build tree's top, as the command is, so that it finds the same table.
add_executable(occupancy_calculator calculator.c ${PROJECT_SOURCE_DIR}/hsa_tools/registers.c)
target_link_libraries(occupancy_calculator PRIVATE gputap_analysis gputap_recorder)
set_target_properties(occupancy_calculator PROPERTIES RUNTIME_OUTPUT_DIRECTORY ..)
