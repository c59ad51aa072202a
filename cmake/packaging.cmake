# What is installed besides the programs, and the packages that `cpack` makes of it.
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs config examples DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES config/completion/gputap.bash RENAME gputap
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

if(NOT CMAKE_CROSSCOMPILING)
  add_custom_command(
    OUTPUT man/gputap.1
    COMMAND ${CMAKE_COMMAND} -DGPUTAP=$<TARGET_FILE:gputap> -P ${CMAKE_CURRENT_LIST_DIR}/manuals.cmake
    DEPENDS gputap ${CMAKE_CURRENT_LIST_DIR}/manuals.cmake
    VERBATIM)
  if(NOT GPUTAP_SANITIZE)
    add_custom_target(manuals ALL DEPENDS man/gputap.1)
    install(DIRECTORY ${PROJECT_BINARY_DIR}/man/ DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  endif()
endif()

# The C and C++ runtimes stay the system's, since the drivers that `doctor` loads need its own.
install(RUNTIME_DEPENDENCY_SET libraries_of_gputap
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/gputap COMPONENT bundled EXCLUDE_FROM_ALL
        PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|pthread|rt|gcc_s|stdc\\+\\+)\\.so")
install(CODE "set(LIBRARIES \"${CMAKE_INSTALL_LIBDIR}/gputap\")
              set(NOTICES \"${CMAKE_INSTALL_DOCDIR}/bundled\")
              include(\"${CMAKE_CURRENT_LIST_DIR}/bundled_licences.cmake\")"
        COMPONENT bundled EXCLUDE_FROM_ALL)
# libiberty is linked into the command, so every package carries its licence.
install(FILES /usr/share/doc/libiberty-dev/copyright OPTIONAL
        DESTINATION ${CMAKE_INSTALL_DOCDIR}/bundled/libiberty)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_CONTACT "The gputap project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "GPU compute profiler for OpenCL, HSA, HIP and CUDA")
set(CPACK_PACKAGE_DESCRIPTION "Profiles programs without changing them, or says why it could not.")
set(CPACK_PACKAGE_FILE_NAME gputap-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/package_contents.cmake)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_SOURCE_DIR}/config/debian/prerm)
include(CPack)
