include(cmake/old_glibc.cmake)

# It exports only what the exports.map beside it lists, and is never unloaded: exit handlers and
# driver threads may still be inside it.
function(add_guest_library name)
  set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
  add_library(${name} MODULE ${ARGN})
  build_as_guest(${name})
  # The namesakes come last, or the linker would drop them as not needed.
  target_link_libraries(${name} PRIVATE gputap_counters gputap_recorder gputap_format gputap_options
                                        gputap_base ${OLD_GLIBC_LIBRARIES})
  if(OLD_GLIBC_TARGETS)
    add_dependencies(${name} ${OLD_GLIBC_TARGETS})
  endif()
  target_link_options(${name} PRIVATE "-Wl,--version-script=${exports}" -Wl,-z,nodelete
                      -Wl,--as-needed)
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${GPUTAP_BUILD_LIBDIR}"
                                           LINK_DEPENDS "${exports}" SKIP_BUILD_RPATH ON)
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
