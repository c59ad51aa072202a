#include "base/os/files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

int os_open_for_reading(const char *path) {
  return open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
}

int os_open_scratch(const char *directory) {
  char path[PATH_MAX];
  if (snprintf(path, sizeof path, "%s/.gputap-XXXXXX", directory) >= (int)sizeof path) {
    errno = ENAMETOOLONG;
    return -1;
  }
  int file = mkostemp(path, O_CLOEXEC);
  if (file >= 0)
    unlink(path);
  return file;
}

bool os_close(int file) {
  return close(file) == 0;
}

int64_t os_read_at(int file, void *bytes, size_t length, uint64_t offset) {
  size_t done = 0;
  while (done < length) {
    ssize_t got = TEMP_FAILURE_RETRY(
        pread(file, (char *)bytes + done, length - done, (off_t)(offset + done)));
    if (got < 0)
      return -1;
    if (!got)
      break;
    done += (size_t)got;
  }
  return (int64_t)done;
}

bool os_write_at(int file, const void *bytes, size_t length, uint64_t offset) {
  for (size_t done = 0; done < length;) {
    ssize_t written = TEMP_FAILURE_RETRY(
        pwrite(file, (const char *)bytes + done, length - done, (off_t)(offset + done)));
    if (written < 0)
      return false;
    done += (size_t)written;
  }
  return true;
}

bool os_file_status(int file, struct file_status *status) {
  struct stat native;
  if (fstat(file, &native) != 0)
    return false;
  *status = (struct file_status){.size = (uint64_t)native.st_size,
                                 .is_regular = S_ISREG(native.st_mode),
                                 .is_directory = S_ISDIR(native.st_mode)};
  return true;
}
