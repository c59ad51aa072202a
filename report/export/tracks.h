/* Finds each slice a track. Readers garble slices that overlap in part, so a line of the timeline
 * has as many lanes as it needs. */
#pragma once

#include "report/export/trace.h"

enum line_kind {
  LINE_PROCESS,
  LINE_THREAD,
  LINE_FREE_RANGES,
  LINE_QUEUE,
  LINE_WAITING,
  LINE_MEMORY
};

struct lane {
  struct track track;
  ARRAY(int64_t) open_until; /* outermost first */
};

struct line {
  struct line_key {
    const struct process *process;
    const struct source *source; /* for those of a queue or of memory */
    uint64_t kind;
    uint64_t number; /* the thread, queue or space */
  } key;
  char *name;
  ARRAY(struct lane) lanes;
  size_t next_to_try;
  int64_t last_start;
  /* Of a thread: the commands that it launches at this moment, and by which function. */
  struct numbers launches;
  const struct function *launcher;
};

/* A zeroed struct with its writer is ready. */
struct tracks {
  const struct trace_writer *writer;
  struct index lines;
  uint64_t count;
  struct map taken_pids;
  struct map taken_tids;
  uint32_t invented_ids;
};

/* A new line has its first lane. */
struct line *tracks_line(struct tracks *tracks, enum line_kind kind, const struct source *source,
                         uint64_t number);
/* Sets the slice's track, and writes it. A line's slices must come in order of time. */
void tracks_draw(struct tracks *tracks, struct line *line, struct trace_slice *slice);
/* Ends all slices. */
void tracks_finish(struct tracks *tracks);
