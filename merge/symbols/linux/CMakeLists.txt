target_sources(gputap_merge PRIVATE binary.c dwarf_names.c)
target_link_libraries(gputap_merge PRIVATE PkgConfig::ELF)
