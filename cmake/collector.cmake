# Code that runs inside someone else's program, and so on any glibc from 2.17.
function(build_as_guest target)
  # A sanitizer's interceptors go by the newest versions.
  if(NOT GPUTAP_SANITIZE)
    target_compile_options(${target} PRIVATE "SHELL:-include base/old_glibc.h")
  endif()
endfunction()

# It exports only what the exports.map beside it lists, and is never unloaded: exit handlers and
# driver threads may still be inside it.
function(add_guest_library name)
  set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
  add_library(${name} MODULE ${ARGN})
  build_as_guest(${name})
  # Up to glibc 2.33, threads and dlopen are in libraries of their own.
  target_link_libraries(${name} PRIVATE gputap_recorder
                        -Wl,--no-as-needed :libpthread.so.0 :libdl.so.2 -Wl,--as-needed)
  target_link_options(${name} PRIVATE "-Wl,--version-script=${exports}" -Wl,-z,nodelete
                      -Wl,--as-needed)
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${GPUTAP_BUILD_LIBDIR}"
                                           LINK_DEPENDS "${exports}")
  install(TARGETS ${name} LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
endfunction()

# A collector, and its dormant front for system-wide use.
function(add_collector name)
  add_guest_library(${name} ${ARGN})
  add_guest_library(${name}_system dormant.c)
endfunction()
