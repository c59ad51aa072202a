add_library(gputap_support STATIC
  alloc.c
  index.c
  text.c
  units.c)
target_link_libraries(gputap_support PUBLIC gputap_base)
