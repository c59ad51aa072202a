# Run when installing: copies the licence of each bundled library from its Debian package.
file(GLOB libraries "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/${LIBRARIES}/*")
foreach(library ${libraries})
  cmake_path(GET library FILENAME name)
  execute_process(COMMAND dpkg-query --search "*/${name}" OUTPUT_VARIABLE owner ERROR_QUIET)
  string(REGEX MATCH "^[^:]+" package "${owner}")
  if(EXISTS "/usr/share/doc/${package}/copyright")
    file(INSTALL "/usr/share/doc/${package}/copyright"
         DESTINATION "${CMAKE_INSTALL_PREFIX}/${NOTICES}/${package}")
  else()
    message(WARNING "The licence of ${name} was not found. Add it before you pass the tarball on.")
  endif()
endforeach()
