add_library(gputap_merge STATIC
  api.c
  coverage.c
  describe.c
  diagnosis.c
  durations.c
  explain.c
  explain_emptiness.c
  explain_endings.c
  explain_losses.c
  inputs.c
  merged_file.c
  metadata.c
  placement.c
  profile.c
  reader.c
  scan.c
  situations.c
  timeline.c
  totals.c
  twins.c
  walk.c)
# The C++ runtime is there for its demangler.
target_link_libraries(gputap_merge PUBLIC gputap_support PRIVATE PkgConfig::ZSTD m :libstdc++.so.6)
