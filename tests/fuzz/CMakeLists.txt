option(GPUTAP_FUZZ "Link the fuzz targets with libFuzzer, as scripts/fuzz does" OFF)

function(add_fuzz_target name)
  add_executable(fuzz_${name} ${name}.c scratch.c ${ARGN})
  target_link_libraries(fuzz_${name} PRIVATE gputap_rcprof gputap_recorder PkgConfig::ELF)
  # As deep in the tree as gputap, so that it finds the data files.
  set_target_properties(fuzz_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/fuzz")
  if(GPUTAP_FUZZ)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    target_sources(fuzz_${name} PRIVATE replay.c)
  endif()
endfunction()

add_fuzz_target(python_memory)
add_fuzz_target(results)
add_fuzz_target(unwind_tables)
add_fuzz_target(user_files ../../hsa_tools/registers.c ../../counters/amd_plan.c
                ../../counters/amd_table.c ../../counters/amd_table_file.c
                ../../counters/amd_values.c ../../counters/formula.c)
target_link_libraries(fuzz_user_files PRIVATE gputap_inspection windows_parsers)

add_executable(until_killed until_killed.c)
target_link_libraries(until_killed PRIVATE rig)
