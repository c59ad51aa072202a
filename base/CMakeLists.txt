add_library(gputap_base STATIC
  checksum.c
  files.c
  map.c
  procfs.c
  spelling.c)
