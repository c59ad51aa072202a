#pragma once

/* The files of page/ as one document, which CMakeLists.txt puts together. It ends with a zero. */
extern const unsigned char html_page[];

/* Where in it the profile goes. */
#define HTML_DATA_MARK "<!-- data -->"
