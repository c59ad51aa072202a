target_sources(gputap_merge PRIVATE binary.c)
target_link_libraries(gputap_merge PRIVATE dbghelp)
