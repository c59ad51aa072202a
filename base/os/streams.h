/* A stream remembers that a write failed, but not why, and errno is soon overwritten. */
#pragma once

#include <stdio.h>

struct watched_stream {
  int descriptor;
  int error; /* of the first write, seek or close that failed; else 0 */
};

/* A stream for writing, which takes over the descriptor. `watched` must outlive it. */
FILE *os_watch_stream(struct watched_stream *watched, int descriptor);
/* Closes it. Returns 0 or its first error. */
int os_close_watched(FILE *stream, const struct watched_stream *watched);

/* Call it before anything is written there. */
void os_watch_standard_output(void);
/* Sends on what was written there. Returns 0 or its first error. */
int os_flush_standard_output(void);
