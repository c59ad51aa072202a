/* Streams that ISO C lacks. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

/* A stream that writes to memory. It must stay in place while it is open. */
struct memory_stream {
  FILE *file;
  char *bytes;
  size_t length;
};

bool os_open_memory_stream(struct memory_stream *stream);
/* What was written since the last call, as a string of `length`. It lasts until the next write. */
char *os_take_memory_stream(struct memory_stream *stream, size_t *length);
void os_close_memory_stream(struct memory_stream *stream);

/* A stream remembers that a write failed, but not why, and errno is soon overwritten. */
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
