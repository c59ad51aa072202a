/* Open files. Each is a descriptor, which the programs that this one starts do not inherit.
 * In all of base/os, a function that fails returns -1, false or NULL, and sets errno. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { OS_STANDARD_ERROR = 2, OS_CURRENT_DIRECTORY = -100 };

/* Does not wait, even for a FIFO that has no writer. */
int os_open_for_reading(const char *path);
/* For os_read, which then waits for a pipe's writer. */
int os_open_stream(const char *path);
/* A file with no name, for reading and writing. It is gone once it is closed. */
int os_open_scratch(const char *directory);

/* A new file must not exist yet. OPEN_NEW_PRIVATE keeps other users out of it. */
enum open_mode { OPEN_TO_READ, OPEN_TO_UPDATE, OPEN_NEW_PRIVATE, OPEN_NEW_PUBLIC };

/* `name` is relative to an open directory, and must not be a link. The descriptor is never that of
 * a closed standard stream, which other threads may still write to. */
int os_open_in(int directory, const char *name, enum open_mode mode);
bool os_is_open_to_update(int file);
bool os_close(int file);

/* The count read is 0 only at the end. */
int64_t os_read(int file, void *bytes, size_t length);
/* Threads may share the file. The count read is short only at its end. */
int64_t os_read_at(int file, void *bytes, size_t length, uint64_t offset);

/* Writes all of the bytes, or fails. A closed pipe or a limit on size raises no signal. */
bool os_write(int file, const void *bytes, size_t length);
/* Writes all of the bytes, or fails. Passing os_file_size_limit may raise a signal. */
bool os_write_at(int file, const void *bytes, size_t length, uint64_t offset);
uint64_t os_file_size_limit(void);
/* Waits until what was written is on the disk. */
bool os_sync(int file);

/* Extends the file and sets disk space aside for that part, by writing to it if need be. */
bool os_reserve(int file, uint64_t offset, size_t size);
/* The same, but fails where the file system has no quick way. */
bool os_reserve_quickly(int file, uint64_t offset, size_t size);
bool os_is_out_of_space(int error);

struct file_id {
  uint64_t device;
  uint64_t inode;
};

/* Permissions are POSIX's bits on every system. */
enum { OTHERS_READ = 04, OTHERS_WRITE = 02, GROUP_READS = 040, GROUP_WRITES = 020 };

struct file_status {
  uint64_t size;
  bool is_regular;
  bool is_directory;
  bool is_link;
  struct file_id id;
  uint64_t names; /* hard links */
  unsigned permissions;
  uint32_t owner;
  uint32_t group;
  uint64_t modified_ns; /* on the wall clock */
};

bool os_file_status(int file, struct file_status *status);
bool os_path_status(const char *path, struct file_status *status);
/* Of the link itself, if `path` names one. */
bool os_link_status(const char *path, struct file_status *status);

static inline bool is_same_file(struct file_id a, struct file_id b) {
  return a.device == b.device && a.inode == b.inode;
}
