# No distribution has the command's libraries for MinGW, so they are built from Debian's sources.
set(GPUTAP_SOURCES "${PROJECT_BINARY_DIR}/sources" CACHE PATH "Where scripts/get-sources unpacks")
execute_process(COMMAND "${PROJECT_SOURCE_DIR}/scripts/get-sources" "${GPUTAP_SOURCES}"
                COMMAND_ERROR_IS_FATAL ANY)

# They are compiled as their authors wrote them, without gputap's own options.
function(add_other_library name package headers)
  list(TRANSFORM ARGN PREPEND "${GPUTAP_SOURCES}/${package}/")
  file(GLOB sources ${ARGN})
  add_library(${name} STATIC ${sources})
  set_target_properties(${name} PROPERTIES COMPILE_OPTIONS -w C_EXTENSIONS ON
                                           EXPORT_COMPILE_COMMANDS OFF)
  target_include_directories(${name} SYSTEM PUBLIC "${GPUTAP_SOURCES}/${package}/${headers}")
  install(FILES "${GPUTAP_SOURCES}/${package}/debian/copyright" "${GPUTAP_SOURCES}/${package}/ORIGIN"
          DESTINATION ${CMAKE_INSTALL_DOCDIR}/bundled/${name})
endfunction()

add_other_library(zstd libzstd lib lib/common/*.c lib/compress/*.c lib/decompress/*.c)
target_compile_definitions(zstd PRIVATE ZSTD_DISABLE_ASM)

add_other_library(sqlite sqlite3 . sqlite3.c)
target_compile_definitions(sqlite PRIVATE SQLITE_OMIT_LOAD_EXTENSION SQLITE_THREADSAFE=0)

add_other_library(utf8proc utf8proc . utf8proc.c)
target_compile_definitions(utf8proc PUBLIC UTF8PROC_STATIC)

add_other_library(libiberty libiberty include libiberty/cp-demangle.c libiberty/rust-demangle.c
                  libiberty/safe-ctype.c)
target_compile_definitions(libiberty PRIVATE HAVE_LIMITS_H HAVE_STDLIB_H HAVE_STRING_H)
install(FILES "${GPUTAP_SOURCES}/libiberty/libiberty/COPYING.LIB"
        DESTINATION ${CMAKE_INSTALL_DOCDIR}/bundled/libiberty)
