/* This process's result file: its header, and the chunks mapped from it.
 * No descriptor is kept, because programs close and reuse descriptors that are not theirs. */
#pragma once

#include "recorder/format.h"

#include <stdbool.h>

enum { STORAGE_BLOCK = 4096 };

/* The mapped header, or NULL while there is no file. */
extern struct gtap_header *storage_header;

/* Creates the file in `directory`, an absolute path. Returns 0 or an errno value. */
int storage_create(const char *directory, const char *collector, const char *run);
const char *storage_path(void);

/* Appends and maps a chunk of a whole number of blocks. Returns NULL and sets errno on failure.
 * Callers take turns. */
struct gtap_chunk *storage_add_chunk(enum gtap_chunk_kind kind, size_t size);

/* Faults a new chunk's pages in at once, which is cheaper than one by one. */
void storage_prefault(struct gtap_chunk *chunk);
/* Checksums what the chunk holds so far. Its writer may go on appending. */
void storage_seal(struct gtap_chunk *chunk);
void storage_unmap(struct gtap_chunk *chunk);

/* Measures the clock's rate again if `now` gives a much longer baseline than the last time. */
void storage_refine_clock(uint64_t now);

/* Lets go of the parent's file in a forked child. */
void storage_forget(void);
