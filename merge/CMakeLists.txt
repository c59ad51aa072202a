add_library(gputap_merge STATIC
  analysis/analysis.c
  analysis/flow.c
  analysis/habits.c
  analysis/period.c
  analysis/steps.c
  analysis/triage.c
  api.c
  attribution.c
  code.c
  columns.c
  containment.c
  counted.c
  coverage.c
  credentials.c
  demangle.c
  describe.c
  device_limits.c
  diagnosis.c
  diff/comparison.c
  diff/noise.c
  digest.c
  durations.c
  explain.c
  explain_emptiness.c
  explain_endings.c
  explain_losses.c
  explain_ranks.c
  findings/findings.c
  findings/pace.c
  findings/resources.c
  findings/whole_profile.c
  inputs.c
  limits.c
  merged_file.c
  metadata.c
  occupancy.c
  packer.c
  placement.c
  profile.c
  read_ahead.c
  reader.c
  reduced_reader.c
  reduced_writer.c
  scan.c
  situations.c
  stacks.c
  timeline.c
  totals.c
  twins.c
  walk.c)
# For its demangler. libstdc++'s gives up on names of over 1,024 characters. It is linked
# statically, so that its other symbols do not displace those of the drivers that `doctor` loads.
file(GLOB llvm_directories /usr/lib/llvm-*/lib)
find_library(STATIC_DEMANGLER libc++abi.a PATHS ${llvm_directories})
set(DEMANGLER_LIBRARY ${STATIC_DEMANGLER})
if(NOT DEMANGLER_LIBRARY)
  message(STATUS "libc++abi was not found, so very long kernel names will stay mangled.")
  set(DEMANGLER_LIBRARY :libstdc++.so.6)
endif()
target_link_libraries(gputap_merge PUBLIC gputap_support PRIVATE gputap_recorder PkgConfig::ZSTD PkgConfig::ELF m
                      ${DEMANGLER_LIBRARY})
