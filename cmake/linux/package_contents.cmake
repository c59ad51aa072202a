# Read by cpack for each kind of package. The .deb depends on what the tarball bundles.
list(GET CPACK_INSTALL_CMAKE_PROJECTS 0 build)
set(CPACK_INSTALL_CMAKE_PROJECTS "${build};gputap;Unspecified;/" "${build};gputap;manual;/")
if(NOT CPACK_GENERATOR STREQUAL DEB)
  list(APPEND CPACK_INSTALL_CMAKE_PROJECTS "${build};gputap;bundled;/")
endif()
