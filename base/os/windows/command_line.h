/* Windows gives a program one line, which its C library splits into words. */
#pragma once

#include <stddef.h>

/* As new memory, with a zero byte after each word. */
char *command_line_split(const char *line, size_t *length);
/* The line from that word on, as it was typed. The program's name is word 0. */
const char *command_line_from(const char *line, size_t word);
/* `words` ends with NULL, and the first has no quote in it. A new string. */
char *command_line_join(const char *const *words);
