add_library(gputap_counters STATIC
  cupti_places.c
  nvidia.c)
target_link_libraries(gputap_counters PUBLIC gputap_recorder)
build_as_guest(gputap_counters)
