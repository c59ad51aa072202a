# Scripts share one scope, and run in this order.
set(styles base overview timeline tables lines)
set(scripts format dom colours charts overview answer time_split table tables kernel lines flame_tree
  flame tracks viewport painter path arrows details pointer keys timeline main)

function(read_page_files variable extension)
  set(all "")
  foreach(name ${ARGN})
    set(path "${CMAKE_CURRENT_SOURCE_DIR}/page/${name}.${extension}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
    file(READ "${path}" text)
    string(APPEND all "${text}")
  endforeach()
  set(${variable} "${all}" PARENT_SCOPE)
endfunction()

read_page_files(page html page)
read_page_files(style css ${styles})
read_page_files(script js ${scripts})
string(REPLACE "/* style */" "${style}" page "${page}")
string(REPLACE "/* script */" "${script}" page "${page}")

# As numbers, since ISO C limits the length of a string.
string(HEX "${page}" bytes)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
file(CONFIGURE OUTPUT page.c CONTENT [[
#include "report/html/page.h"
const unsigned char html_page[] = {@bytes@0};
]] @ONLY)

target_sources(gputap_report PRIVATE
  blocks.c
  flame_data.c
  html.c
  kernel_code.c
  labels.c
  path_track.c
  rows.c
  timeline.c
  timeline_data.c
  "${CMAKE_CURRENT_BINARY_DIR}/page.c")
