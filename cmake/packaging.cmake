# What is installed besides the programs, and the packages that `cpack` makes of it.
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})

# A wheel leaves this component out, because nothing would find it there.
install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT manual)
install(DIRECTORY docs config examples DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT manual)

set(licences "set(NOTICES \"${CMAKE_INSTALL_DOCDIR}/bundled\")
              set(IF_UNKNOWN $<IF:$<BOOL:${GPUTAP_WERROR}>,FATAL_ERROR,WARNING>)
              include(\"${CMAKE_CURRENT_LIST_DIR}/licences.cmake\")")
include(cmake/${GPUTAP_OS}/packaging.cmake)

set(CPACK_PACKAGE_CONTACT "The gputap project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "GPU compute profiler for OpenCL, HSA, HIP and CUDA")
set(CPACK_PACKAGE_DESCRIPTION "Profiles programs without changing them, or says why it could not.")
set(CPACK_PACKAGE_FILE_NAME gputap-${PROJECT_VERSION}-${GPUTAP_OS}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
include(CPack)
