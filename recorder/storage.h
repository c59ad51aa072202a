/* The chunks of this process's result file: where the next one goes, and what becomes of a full
 * one. Functions that return an int return 0 or an error of recorder/errors.h. */
#pragma once

#include "recorder/result_file.h"

enum { STORAGE_BLOCK = 4096, LARGEST_EVENT_CHUNK = 512 << 10 };

/* Where a chunk lies in the file, and with plain writes, how many bytes of its records are there.
 */
struct chunk_place {
  uint64_t offset;
  uint32_t saved;
};

/* `directory` is an absolute path. It and `settings` must outlive the process. */
int storage_create(const char *directory, const char *collector, const char *run,
                   const struct settings *settings);

/* Sizes are whole blocks. Returns NULL and sets errno on failure. */
struct gtap_chunk *storage_add_chunk(struct chunk_place *place, enum gtap_chunk_kind kind,
                                     size_t least, size_t wanted);

static inline bool storage_overwrites(void) {
  return result_header->flags & GTAP_HEADER_OVERWRITES;
}

/* Faults a new chunk's pages in at once, which is cheaper than one by one. */
void storage_prefault(struct gtap_chunk *chunk);
/* Checksums what the chunk holds so far. Its writer may go on appending. */
void storage_seal(struct gtap_chunk *chunk);
/* With plain writes, brings the file up to date. If it is the `last` time, a failure is a loss. */
void storage_save(const struct gtap_chunk *chunk, struct chunk_place *place, bool last);
void storage_save_header(void);
/* For a chunk that nobody writes to any more. */
void storage_retire(struct gtap_chunk *chunk, struct chunk_place place);

/* Measures the clock's rate again if `now` gives a much longer baseline than the last time. */
void storage_refine_clock(uint64_t now);

/* Lets go of the parent's file in a forked child. */
void storage_forget(void);
