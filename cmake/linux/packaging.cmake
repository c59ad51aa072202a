# What only the packages for Linux have.
install(FILES config/completion/gputap.bash RENAME gputap
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions COMPONENT manual)

if(NOT CMAKE_CROSSCOMPILING)
  add_custom_command(
    OUTPUT man/gputap.1
    COMMAND ${CMAKE_COMMAND} -DGPUTAP=$<TARGET_FILE:gputap> -P ${CMAKE_CURRENT_LIST_DIR}/manuals.cmake
    DEPENDS gputap ${CMAKE_CURRENT_LIST_DIR}/manuals.cmake
    VERBATIM)
  if(NOT GPUTAP_SANITIZE)
    add_custom_target(manuals ALL DEPENDS man/gputap.1)
    install(DIRECTORY ${PROJECT_BINARY_DIR}/man/ DESTINATION ${CMAKE_INSTALL_MANDIR}/man1
            COMPONENT manual)
  endif()
endif()

# libiberty is linked into the command, so every package carries its licence.
install(CODE "${licences}
              add_licence(\"${LIBIBERTY_LIBRARY}\")")
install(CODE "${licences}
              set(PROGRAM \"$<TARGET_FILE:gputap>\")
              set(LOADER \"${OPENCL_LIBRARY}\")
              set(LIBRARIES \"${CMAKE_INSTALL_LIBDIR}/gputap\")
              set(STRIP \"${CMAKE_STRIP}\")
              include(\"${CMAKE_CURRENT_LIST_DIR}/bundle.cmake\")"
        COMPONENT bundled EXCLUDE_FROM_ALL)
if(SKBUILD)
  install(FILES python/pytest_gputap.py DESTINATION "${SKBUILD_PLATLIB_DIR}" COMPONENT python)
endif()

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/package_contents.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_SOURCE_DIR}/config/debian/prerm)
