# Lays the package out in the build tree as it is in a wheel, so PYTHONPATH=BUILD/python imports it.
file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.py py.typed)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/gputap/native)
foreach(module ${modules})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${module} ${CMAKE_CURRENT_BINARY_DIR}/${module} SYMBOLIC)
endforeach()
file(CREATE_LINK ${GPUTAP_BUILD_BINDIR} ${CMAKE_CURRENT_BINARY_DIR}/gputap/native/bin SYMBOLIC)
