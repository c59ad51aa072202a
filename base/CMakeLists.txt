add_library(gputap_base STATIC
  checksum.c
  directories.c
  files.c
  map.c
  procfs.c
  spelling.c)
build_as_guest(gputap_base)
