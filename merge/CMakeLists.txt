add_library(gputap_merge STATIC
  api.c
  code.c
  diagnosis.c
  limits.c
  life.c
  profile.c
  read/columns.c
  read/credentials.c
  read/demangle.c
  read/inputs.c
  read/limits.c
  read/metadata.c
  read/reader.c
  read/restarts.c
  read/scan.c
  read/snapshots.c
  run_shares.c
  runtimes.c
  stacks.c
  stream/chunk_events.c
  stream/commands.c
  stream/event.c
  stream/event_list.c
  stream/merger.c
  stream/pairing.c
  stream/placement.c
  stream/plan.c
  stream/read_ahead.c
  stream/spill.c
  stream/walk.c
  timeline.c
  write/containment.c
  write/merged_file.c
  write/packer.c)
target_link_libraries(gputap_merge PUBLIC gputap_support gputap_format
                      PRIVATE Threads::Threads PkgConfig::ZSTD PkgConfig::ELF m libiberty)
