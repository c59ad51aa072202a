#include "recorder/result_file.h"

#include "base/files.h"
#include "base/macros.h"
#include "recorder/errors.h"
#include "recorder/file_systems.h"
#include "recorder/guest.h"
#include "recorder/quota.h"
#include "recorder/readers.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

struct gtap_header *result_header;

static struct {
  char path[PATH_MAX];
  dev_t device;
  ino_t inode;
} file;

static size_t page_offset(uint64_t position) {
  return (size_t)(position % (uint64_t)sysconf(_SC_PAGESIZE));
}

/* Writing past the limit would be a signal. */
static bool is_within_limit(uint64_t end) {
  struct rlimit limit;
  errno = EFBIG;
  return getrlimit(RLIMIT_FSIZE, &limit) != 0 || end <= limit.rlim_cur;
}

static bool write_piece(int descriptor, struct file_piece piece) {
  if (!is_within_limit(piece.offset + piece.length))
    return false;
  for (size_t done = 0; done < piece.length;) {
    ssize_t wrote = TEMP_FAILURE_RETRY(pwrite(descriptor, (const char *)piece.bytes + done,
                                              piece.length - done, (off_t)(piece.offset + done)));
    if (wrote <= 0)
      return false;
    done += (size_t)wrote;
  }
  return true;
}

/* Touching a page without disk space behind it would be a signal too. */
static void *reserve_and_map(int descriptor, uint64_t offset, size_t size) {
  if (!is_within_limit(offset + size))
    return NULL;
  do
    errno = posix_fallocate(descriptor, (off_t)offset, (off_t)size);
  while (errno == EINTR);
  if (errno)
    return NULL;
  size_t lead = page_offset(offset);
  char *mapping = mmap(NULL, lead + size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor,
                       (off_t)(offset - lead));
  return mapping == MAP_FAILED ? NULL : mapping + lead;
}

static void *extend_and_allocate(int descriptor, uint64_t offset, size_t size) {
  if (!write_piece(descriptor, (struct file_piece){"", 1, offset + size - 1}))
    return NULL;
  void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return memory == MAP_FAILED ? NULL : memory;
}

/* Keeps clear of closed standard streams, whose numbers other threads may still write to. */
static int open_above_standard_streams(int directory, const char *path, int flags) {
  int descriptor = openat(directory, path, flags | O_RDWR | O_CLOEXEC | O_NOFOLLOW, 0600);
  if (descriptor < 0 || descriptor > STDERR_FILENO)
    return descriptor;
  int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  KEEPING_ERRNO(close(descriptor));
  return moved;
}

static int reopen(void) {
  int descriptor = open_above_standard_streams(AT_FDCWD, file.path, 0);
  struct stat status;
  if (descriptor >= 0 && (fstat(descriptor, &status) != 0 || status.st_dev != file.device ||
                          status.st_ino != file.inode)) {
    close(descriptor);
    errno = ESTALE;
    return -1;
  }
  return descriptor;
}

void *result_file_attach(uint64_t offset, size_t size) {
  int descriptor = reopen();
  if (descriptor < 0)
    return NULL;
  void *memory = result_file_is_mapped() ? reserve_and_map(descriptor, offset, size)
                                         : extend_and_allocate(descriptor, offset, size);
  KEEPING_ERRNO(close(descriptor));
  return memory;
}

void result_file_detach(void *memory, size_t size) {
  size_t lead = page_offset((uintptr_t)memory);
  munmap((char *)memory - lead, lead + size);
}

/* Other threads go on counting meanwhile. */
static struct gtap_header header_snapshot(void) {
  uint64_t words[sizeof(struct gtap_header) / sizeof(uint64_t)];
  for (size_t at = 0; at < COUNT_OF(words); at++)
    words[at] = LOAD_RELAXED(((const uint64_t *)result_header)[at]);
  struct gtap_header copy;
  return *(struct gtap_header *)memcpy(&copy, words, sizeof copy);
}

static bool exchange_header(int descriptor) {
  const size_t live = offsetof(struct gtap_header, tick_length);
  const size_t flag = offsetof(struct gtap_header, paused);
  const size_t after = flag + sizeof result_header->paused;
  struct gtap_header copy = header_snapshot();
  const char *bytes = (const char *)&copy;
  if (pread(descriptor, &copy.paused, sizeof copy.paused, (off_t)flag) == sizeof copy.paused)
    STORE_RELAXED(result_header->paused, copy.paused);
  return write_piece(descriptor, (struct file_piece){bytes + after, sizeof copy - after, after}) &&
         write_piece(descriptor, (struct file_piece){bytes + live, flag - live, live});
}

int result_file_save(const struct file_piece *pieces, size_t count) {
  int descriptor = reopen();
  if (descriptor < 0)
    return errno;
  int error = 0;
  for (size_t at = 0; !error && at < count; at++)
    error = write_piece(descriptor, pieces[at]) ? 0 : errno;
  if (!exchange_header(descriptor) && !error)
    error = errno;
  /* A network file system may tell of a full disk only now. */
  return close(descriptor) != 0 && !error ? errno : error;
}

void result_file_set_paused(uint32_t paused) {
  if (!result_file_is_mapped())
    result_file_save(
        &(struct file_piece){&paused, sizeof paused, offsetof(struct gtap_header, paused)}, 1);
  STORE_RELEASE(result_header->paused, paused);
}

static bool choose_path(const char *directory, const struct gtap_header *header) {
  char host[sizeof header->host];
  memcpy(host, header->host, sizeof host);
  make_safe_for_file_name(host);
  uint64_t random = 0;
  memcpy(&random, header->id, sizeof random);
  int length = snprintf(file.path, sizeof file.path, "%s/%s-%s-%" PRIu32 "-%016" PRIx64 GTAP_SUFFIX,
                        directory, header->collector, host, header->pid, random);
  errno = ENAMETOOLONG;
  return length < (int)sizeof file.path;
}

/* An empty file needs no space, so it can tell of a full disk when nothing else can. At the total
 * size there is one for all processes, lest the markers pile up instead. */
static void leave_marker(int directory, const char *draft, const struct gtap_header *header,
                         int error) {
  char marker[NAME_MAX + 1];
  snprintf(marker, sizeof marker, "%s@%" PRIu32 "@%d" GTAP_UNWRITTEN_SUFFIX, header->run,
           error == ERROR_MAX_TOTAL_SIZE ? 0 : header->pid, error);
  if (renameat(directory, draft, directory, marker) != 0)
    unlinkat(directory, draft, 0);
}

static struct gtap_header *write_header(int descriptor, const struct gtap_header *header) {
  bool plain = header->flags & GTAP_HEADER_PLAIN_WRITES;
  struct gtap_header *memory = plain ? extend_and_allocate(descriptor, 0, header->size)
                                     : reserve_and_map(descriptor, 0, header->size);
  if (memory && plain && !write_piece(descriptor, (struct file_piece){header, sizeof *header, 0})) {
    KEEPING_ERRNO(result_file_detach(memory, header->size));
    return NULL;
  }
  return memory ? memcpy(memory, header, sizeof *header) : NULL;
}

/* The file gets its name once it has a header, so a kill leaves no result file that is not one. */
static int create_in(int directory, const struct gtap_header *header,
                     const struct settings *settings) {
  char draft[NAME_MAX + 1];
  snprintf(draft, sizeof draft, "%.200s.new", base_name(file.path));
  int descriptor = open_above_standard_streams(directory, draft, O_CREAT | O_EXCL);
  if (descriptor < 0)
    return errno;
  struct stat status = {0};
  readers_admit(descriptor, directory, settings);
  struct gtap_header *memory = quota_allows(header->size) && fstat(descriptor, &status) == 0
                                   ? write_header(descriptor, header)
                                   : NULL;
  KEEPING_ERRNO(close(descriptor));
  if (!memory || renameat(directory, draft, directory, base_name(file.path)) != 0) {
    int error = errno;
    if (memory)
      result_file_detach(memory, header->size);
    leave_marker(directory, draft, header, error);
    return error;
  }
  file.device = status.st_dev;
  file.inode = status.st_ino;
  result_header = memory;
  return 0;
}

int result_file_create(const char *path, struct gtap_header header,
                       const struct settings *settings) {
  int directory = choose_path(path, &header) ? result_directory_open(path, settings) : -1;
  if (directory < 0)
    return errno;
  uint64_t writes = settings->values[OPTION_WRITES].number;
  if (writes == WRITES_AUTO ? file_system_unfit_for_mappings(directory) != NULL
                            : writes == WRITES_PLAIN)
    header.flags |= GTAP_HEADER_PLAIN_WRITES;
  header.signature.check = gtap_header_check(&header);
  int error = create_in(directory, &header, settings);
  close(directory);
  return error;
}

const char *result_file_path(void) {
  return file.path;
}
