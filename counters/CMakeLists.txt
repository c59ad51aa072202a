add_library(gputap_counters STATIC
  amd_plan.c
  amd_table.c
  amd_table_file.c
  amd_values.c
  ${GPUTAP_OS}/cupti_places.c
  formula.c
  nvidia.c)
target_link_libraries(gputap_counters PUBLIC gputap_recorder)
build_as_guest(gputap_counters)
