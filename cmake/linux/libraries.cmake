# Finds what the command is built from. If anything is missing, one message names all of it.

# Sets the variable to the packages in that column of needs.txt that have these files.
function(packages_with variable column)
  file(STRINGS "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../needs.txt" rows REGEX "^[^#]")
  foreach(row ${rows})
    separate_arguments(row UNIX_COMMAND "${row}")
    list(GET row 0 file)
    if(file IN_LIST ARGN OR ARGN STREQUAL ALL)
      list(GET row ${column} package)
      list(APPEND packages ${package})
    endif()
  endforeach()
  list(REMOVE_DUPLICATES packages)
  list(JOIN packages " " packages)
  set(${variable} "${packages}" PARENT_SCOPE)
endfunction()

macro(need file found)
  if(NOT ${found})
    list(APPEND missing ${file})
  endif()
endmacro()

find_package(PkgConfig QUIET)
need(pkg-config PKG_CONFIG_FOUND)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(ZSTD IMPORTED_TARGET libzstd)
  pkg_check_modules(ELF IMPORTED_TARGET libelf libdw)
  pkg_check_modules(SQLITE IMPORTED_TARGET sqlite3)
  pkg_check_modules(UTF8PROC IMPORTED_TARGET libutf8proc)
endif()
need(zstd.h ZSTD_FOUND)
need(elfutils/libdw.h ELF_FOUND)
need(sqlite3.h SQLITE_FOUND)
need(utf8proc.h UTF8PROC_FOUND)

# GCC's demanglers for C++ and Rust. They come only as a static library, which may be GCC's own.
find_library(LIBIBERTY_LIBRARY iberty PATHS ${CMAKE_C_IMPLICIT_LINK_DIRECTORIES})
need(libiberty.a LIBIBERTY_LIBRARY)

# pip hides the warning that this collector is left out.
if(SKBUILD)
  need(CL/cl_layer.h OPENCL_INCLUDE_DIR)
endif()

if(missing)
  packages_with(debian 1 ${missing})
  packages_with(fedora 2 ${missing})
  packages_with(conda 3 ALL)
  list(JOIN missing ", " missing)
  message(FATAL_ERROR "gputap's build did not find ${missing}. Run one of these, and try again.\n"
                      " On Debian and Ubuntu:\n  sudo apt-get install ${debian}\n"
                      " On Fedora and RHEL:\n  sudo dnf install ${fedora}\n"
                      " Without root, in an active conda environment:\n"
                      "  conda install -c conda-forge ${conda}\n")
endif()

add_library(libiberty STATIC IMPORTED)
set_target_properties(libiberty PROPERTIES IMPORTED_LOCATION ${LIBIBERTY_LIBRARY})
add_library(zstd ALIAS PkgConfig::ZSTD)
add_library(sqlite ALIAS PkgConfig::SQLITE)
add_library(utf8proc ALIAS PkgConfig::UTF8PROC)
