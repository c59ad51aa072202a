/* Files. An open one is a descriptor, which the programs that this one starts do not inherit.
 * A function that fails returns -1, false or NULL, and sets errno. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Does not wait, even for a FIFO that has no writer. */
int os_open_for_reading(const char *path);
/* A file with no name, for reading and writing. It is gone once it is closed. */
int os_open_scratch(const char *directory);
bool os_close(int file);

/* Threads may share the file. The count read is short only at its end. */
int64_t os_read_at(int file, void *bytes, size_t length, uint64_t offset);
/* Writes all of the bytes, or fails. */
bool os_write_at(int file, const void *bytes, size_t length, uint64_t offset);

struct file_status {
  uint64_t size;
  bool is_regular;
  bool is_directory;
};

bool os_file_status(int file, struct file_status *status);
