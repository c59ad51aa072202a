function(add_guest_library name)
  add_library(${name} MODULE ${ARGN})
  build_as_guest(${name})
  target_link_libraries(${name} PRIVATE gputap_counters gputap_recorder gputap_format gputap_options
                                        gputap_base)
  link_as_guest(${name})
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${GPUTAP_BUILD_LIBDIR}")
  install(TARGETS ${name} LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
endfunction()

# A collector, and its dormant front for system-wide use.
function(add_collector name)
  add_guest_library(${name} ${ARGN})
  add_guest_library(${name}_system dormant.c)
  # Hundreds of wrappers each inline the recorder. Describing their variables for a debugger takes a
  # third of their time to compile, and optimising them under a sanitizer three quarters.
  if(GPUTAP_SANITIZE)
    set_source_files_properties(generated/wrappers.c PROPERTIES COMPILE_OPTIONS -O0)
  else()
    set_source_files_properties(generated/wrappers.c PROPERTIES COMPILE_OPTIONS
                                $<$<CONFIG:RelWithDebInfo>:-g1>)
  endif()
endfunction()
