# A library that a runtime loads into someone else's program. It exports only what the exports.map
# beside it lists, and is never unloaded: exit handlers and driver threads may still be inside it.
function(add_collector name)
  set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
  add_library(${name} MODULE ${ARGN})
  target_link_libraries(${name} PRIVATE gputap_recorder)
  target_link_options(${name} PRIVATE "-Wl,--version-script=${exports}" -Wl,-z,nodelete
                      -Wl,--as-needed)
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${GPUTAP_BUILD_LIBDIR}"
                                           LINK_DEPENDS "${exports}")
  install(TARGETS ${name} LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
endfunction()
