add_library(gputap_base STATIC
  checksum.c
  directories.c
  files.c
  installation.c
  map.c
  os/${GPUTAP_OS}/files.c
  os/${GPUTAP_OS}/sandbox.c
  os/${GPUTAP_OS}/threads.c
  plain_name.c
  procfs.c
  redaction.c
  spelling.c)
build_as_guest(gputap_base)
target_compile_definitions(gputap_base PRIVATE GPUTAP_DATA_FROM_PROGRAMS="${data_from_programs}"
                                               GPUTAP_DATA_FROM_LIBRARIES="${data_from_libraries}")
