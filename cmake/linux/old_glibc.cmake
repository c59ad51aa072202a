# Makes code that runs inside someone else's program load on any glibc from 2.17.
# A sanitizer's interceptors go by the newest symbol versions, so such builds are left alone.
if(NOT GPUTAP_SANITIZE AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  set(first_glibc GLIBC_2.2.5)
elseif(NOT GPUTAP_SANITIZE AND CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  set(first_glibc GLIBC_2.17)
endif()

function(build_as_guest target)
  if(first_glibc)
    target_compile_definitions(${target} PRIVATE FIRST_GLIBC="${first_glibc}")
    target_compile_options(${target} PRIVATE "SHELL:-include base/os/linux/old_glibc.h")
  endif()
endfunction()

# Up to glibc 2.33 these functions are in libraries of their own, and old dynamic linkers insist on
# being told which. Linking against empty namesakes records that. They are never loaded.
function(add_glibc_namesake soname)
  set(stem "${PROJECT_BINARY_DIR}/old_glibc/${soname}")
  list(TRANSFORM ARGN REPLACE ".+" "void \\0(void) {}\n" OUTPUT_VARIABLE definitions)
  list(JOIN definitions "" definitions)
  file(CONFIGURE OUTPUT ${stem}.c CONTENT "${definitions}")
  file(CONFIGURE OUTPUT ${stem}.map CONTENT "${first_glibc} { global: *; };")
  add_library(old_${soname} SHARED ${stem}.c)
  target_compile_options(old_${soname} PRIVATE -w -fvisibility=default)
  target_link_options(old_${soname} PRIVATE -Wl,-soname,${soname} "-Wl,--version-script=${stem}.map")
  set_target_properties(old_${soname} PROPERTIES NO_SONAME ON C_VISIBILITY_PRESET default
                                                 LIBRARY_OUTPUT_DIRECTORY old_glibc)
  set(OLD_GLIBC_LIBRARIES ${OLD_GLIBC_LIBRARIES} $<TARGET_FILE:old_${soname}> PARENT_SCOPE)
  set(OLD_GLIBC_TARGETS ${OLD_GLIBC_TARGETS} old_${soname} PARENT_SCOPE)
endfunction()

if(first_glibc)
  add_glibc_namesake(libdl.so.2 dladdr dlclose dlerror dlopen dlsym)
  add_glibc_namesake(libpthread.so.0 pthread_attr_getstack pthread_attr_setstacksize
                     pthread_create pthread_detach pthread_getattr_np pthread_getspecific
                     pthread_join pthread_key_create pthread_mutex_trylock pthread_once
                     pthread_setspecific pthread_sigmask)
endif()
