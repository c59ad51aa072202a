add_library(gputap_merge STATIC
  api.c
  code.c
  columns.c
  diagnosis.c
  profile.c
  read/credentials.c
  read/demangle.c
  read/inputs.c
  read/limits.c
  read/metadata.c
  read/reader.c
  read/scan.c
  situations.c
  stacks.c
  stream/digest.c
  stream/pairing.c
  stream/placement.c
  stream/read_ahead.c
  stream/walk.c
  timeline.c
  write/containment.c
  write/merged_file.c
  write/packer.c)
# For its demangler. libstdc++'s gives up on names of over 1,024 characters. It is linked
# statically, so that its other symbols do not displace those of the drivers that `doctor` loads.
file(GLOB llvm_directories /usr/lib/llvm-*/lib)
find_library(STATIC_DEMANGLER libc++abi.a PATHS ${llvm_directories})
set(DEMANGLER_LIBRARY ${STATIC_DEMANGLER})
if(NOT DEMANGLER_LIBRARY)
  message(STATUS "libc++abi was not found, so very long kernel names will stay mangled.")
  set(DEMANGLER_LIBRARY :libstdc++.so.6)
endif()
target_link_libraries(gputap_merge PUBLIC gputap_support gputap_format
                      PRIVATE Threads::Threads PkgConfig::ZSTD PkgConfig::ELF m ${DEMANGLER_LIBRARY})
