/* The user's terminal. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

bool os_is_terminal(FILE *stream);
bool os_is_regular_file(FILE *stream);
/* Whether this process may draw there without disturbing a shell's prompt. */
bool os_is_in_foreground(FILE *terminal);
bool os_terminal_reads_utf8(void);

/* Each is 0 if it is unknown. */
struct terminal_size {
  unsigned rows;
  unsigned columns;
};

struct terminal_size os_terminal_size(FILE *terminal);

/* Takes the whole of standard output's terminal, and reads keys as they are typed. Giving it back
 * ends the process, if a signal asked for that meanwhile. */
void os_screen_take(void);
void os_screen_give_back(void);

/* Returns false if the user quits. Ends early if the window changes. Unless the screen is taken, it
 * only sleeps. */
bool os_screen_wait(uint64_t ns);
