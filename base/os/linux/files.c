#include "base/os/files.h"

#include "base/macros.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

_Static_assert(OS_CURRENT_DIRECTORY == AT_FDCWD, "it is passed on as it is");

int os_open_for_reading(const char *path) {
  return open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
}

int os_open_stream(const char *path) {
  return open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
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

int os_open_in(int directory, const char *name, enum open_mode mode) {
  static const int flags[] = {[OPEN_TO_READ] = O_RDONLY,
                              [OPEN_TO_UPDATE] = O_RDWR,
                              [OPEN_NEW_PRIVATE] = O_RDWR | O_CREAT | O_EXCL,
                              [OPEN_NEW_PUBLIC] = O_RDWR | O_CREAT | O_EXCL};
  int file = (int)TEMP_FAILURE_RETRY(openat(directory, name, flags[mode] | O_CLOEXEC | O_NOFOLLOW,
                                            mode == OPEN_NEW_PUBLIC ? 0644 : 0600));
  if (file < 0 || file > STDERR_FILENO)
    return file;
  int moved = fcntl(file, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  KEEPING_ERRNO(close(file));
  return moved;
}

bool os_is_open_to_update(int file) {
  return (fcntl(file, F_GETFL) & O_ACCMODE) == O_RDWR;
}

bool os_close(int file) {
  return close(file) == 0;
}

int64_t os_read(int file, void *bytes, size_t length) {
  return TEMP_FAILURE_RETRY(read(file, bytes, length));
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

bool os_write(int file, const void *bytes, size_t length) {
  sigset_t caused;
  sigset_t before;
  sigemptyset(&caused);
  sigaddset(&caused, SIGPIPE);
  sigaddset(&caused, SIGXFSZ);
  pthread_sigmask(SIG_BLOCK, &caused, &before);
  for (ssize_t wrote; length && (wrote = TEMP_FAILURE_RETRY(write(file, bytes, length))) > 0;
       bytes = (const char *)bytes + wrote)
    length -= (size_t)wrote;
  if (length && (errno == EPIPE || errno == EFBIG))
    KEEPING_ERRNO(sigtimedwait(&caused, NULL, &(struct timespec){0}));
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return !length;
}

bool os_write_at(int file, const void *bytes, size_t length, uint64_t offset) {
  for (size_t done = 0; done < length;) {
    ssize_t written = TEMP_FAILURE_RETRY(
        pwrite(file, (const char *)bytes + done, length - done, (off_t)(offset + done)));
    if (written <= 0)
      return false;
    done += (size_t)written;
  }
  return true;
}

uint64_t os_file_size_limit(void) {
  struct rlimit limit;
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 ? limit.rlim_cur : UINT64_MAX;
}

bool os_sync(int file) {
  return fsync(file) == 0;
}

/* An interrupted step may be undone, so frequent signals get shorter steps. */
bool os_reserve(int file, uint64_t offset, size_t size) {
  for (size_t step = size; size;) {
    step = MIN(step, size);
    errno = posix_fallocate(file, (off_t)offset, (off_t)step);
    if (errno == EINTR) {
      step -= step / 2;
    } else if (errno) {
      return false;
    } else {
      offset += step;
      size -= step;
    }
  }
  return true;
}

bool os_reserve_quickly(int file, uint64_t offset, size_t size) {
  return fallocate(file, 0, (off_t)offset, (off_t)size) == 0;
}

bool os_is_out_of_space(int error) {
  return error == ENOSPC || error == EDQUOT;
}

static bool status_at(int directory, const char *path, int flags, struct file_status *status) {
  struct stat native;
  if (fstatat(directory, path, &native, flags) != 0)
    return false;
  *status = (struct file_status){.size = (uint64_t)native.st_size,
                                 .is_regular = S_ISREG(native.st_mode),
                                 .is_directory = S_ISDIR(native.st_mode),
                                 .is_link = S_ISLNK(native.st_mode),
                                 .id = {native.st_dev, native.st_ino},
                                 .names = native.st_nlink,
                                 .permissions = native.st_mode & 0777,
                                 .owner = native.st_uid,
                                 .group = native.st_gid};
  status->modified_ns =
      (uint64_t)native.st_mtim.tv_sec * NS_PER_SECOND + (uint64_t)native.st_mtim.tv_nsec;
  return true;
}

bool os_file_status(int file, struct file_status *status) {
  return status_at(file, "", AT_EMPTY_PATH, status);
}

bool os_path_status(const char *path, struct file_status *status) {
  return status_at(AT_FDCWD, path, 0, status);
}

bool os_link_status(const char *path, struct file_status *status) {
  return status_at(AT_FDCWD, path, AT_SYMLINK_NOFOLLOW, status);
}
