/* This process's result file, as bytes. Its parts are either mapped, or kept in memory and saved
 * with plain writes. It is opened anew each time, because programs close and reuse descriptors
 * that are not theirs. Functions that return an int return 0 or an error of format/errors.h. */
#pragma once

#include "format/format.h"
#include "options/settings.h"

/* The file's header in memory, or NULL while there is no file. */
extern struct gtap_header *result_header;

/* `directory` is an absolute path. */
int result_file_create(const char *directory, struct gtap_header header,
                       const struct settings *settings);
const char *result_file_path(void);

static inline bool result_file_is_mapped(void) {
  return !(result_header->flags & GTAP_HEADER_PLAIN_WRITES);
}

/* Makes sure that the file has a part, and gives memory for it, to be freed with os_unmap. NULL,
 * with errno, on failure. */
void *result_file_attach(uint64_t offset, size_t size);

struct file_piece {
  const void *bytes;
  size_t length;
  uint64_t offset;
};

/* For a file that is not mapped. The pieces are written in order, and then the header. The pause
 * flag goes the other way. Callers take turns. */
int result_file_save(const struct file_piece *pieces, size_t count);
/* The same, but it leaves the pause flag alone, and other hosts may see the change later. */
int result_file_save_quickly(const struct file_piece *pieces, size_t count);
/* Leaves a marker beside the file, which could not tell of its own losses. 0 takes it away. */
void result_file_mark_behind(int error);

/* After a slow failure the file is not tried for a while. At exit it must be. */
void result_file_stop_resting(void);

void result_file_set_paused(uint32_t paused);
