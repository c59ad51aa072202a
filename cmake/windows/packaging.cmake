# The zip for Windows. MinGW's own start-up code and printf are linked into every file in it.
execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=libmingwex.a
                OUTPUT_VARIABLE mingw_library OUTPUT_STRIP_TRAILING_WHITESPACE)
install(CODE "${licences}
              add_licence(\"${mingw_library}\")")
set(CPACK_GENERATOR ZIP)
