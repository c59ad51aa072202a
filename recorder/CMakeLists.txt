add_library(gputap_recorder STATIC
  allocations.c
  capture.c
  clock.c
  collector.c
  command.c
  encode.c
  guest.c
  identity.c
  job.c
  kernel_names.c
  lane.c
  libraries.c
  options.c
  output_name.c
  pause.c
  ranges.c
  recorder.c
  selection.c
  settings.c
  storage.c)
target_link_libraries(gputap_recorder PUBLIC gputap_base Threads::Threads ${CMAKE_DL_LIBS})
