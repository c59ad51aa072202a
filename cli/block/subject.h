/* The process that this one records a block of. It is the parent. */
#pragma once

#include "cli/launch/watch.h"

/* Adds what can be seen of it now, and of its descendants. */
void subject_look(uint32_t pid, struct watch *watch);

/* Keeps signals that are meant for it from ending this process, which must outlast it. */
void subject_leave_signals(void);

/* Waits for a line on standard input. False if the subject has ended without one. */
bool subject_read_line(uint32_t pid, char *line, int size);
