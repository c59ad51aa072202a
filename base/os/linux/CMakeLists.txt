target_sources(gputap_base PRIVATE
  clocks.c
  command_start.c
  directories.c
  environment.c
  exiting.c
  features.c
  file_systems.c
  files.c
  interruptions.c
  libraries.c
  library_path.c
  machine.c
  mappings.c
  other_memory.c
  other_threads.c
  paths.c
  processes.c
  procfs.c
  sandbox.c
  spawn.c
  stacks.c
  streams.c
  terminal.c
  threads.c
  unwind_tables.c)
target_link_libraries(gputap_base PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
