#pragma once

#include <stdio.h>

/* A comma, and then a cell that is never a formula and has no control character. */
void write_text_cell(FILE *out, const char *text);
