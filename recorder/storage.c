#include "recorder/storage.h"

#include "base/files.h"
#include "base/procfs.h"
#include "recorder/clock.h"
#include "recorder/identity.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif

struct gtap_header *storage_header;

static struct {
  char path[PATH_MAX];
  dev_t device;
  ino_t inode;
  uint64_t next_refinement;
} file;

static size_t page_offset(uint64_t position) {
  return (size_t)(position % (uint64_t)sysconf(_SC_PAGESIZE));
}

/* Touching a page past the size limit, or one without disk space behind it, would be a signal. */
static void *reserve_and_map(int descriptor, uint64_t offset, size_t size) {
  struct rlimit limit;
  if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && offset + size > limit.rlim_cur) {
    errno = EFBIG;
    return NULL;
  }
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

static void close_keeping_errno(int descriptor) {
  int error = errno;
  close(descriptor);
  errno = error;
}

/* Keeps clear of closed standard streams, whose numbers other threads may still write to. */
static int open_above_standard_streams(const char *path, int flags) {
  int descriptor = open(path, flags | O_RDWR | O_CLOEXEC | O_NOFOLLOW, 0600);
  if (descriptor < 0 || descriptor > STDERR_FILENO)
    return descriptor;
  int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close_keeping_errno(descriptor);
  return moved;
}

static int reopen(void) {
  int descriptor = open_above_standard_streams(file.path, 0);
  struct stat status;
  if (descriptor >= 0 && (fstat(descriptor, &status) != 0 || status.st_dev != file.device ||
                          status.st_ino != file.inode)) {
    close(descriptor);
    errno = ESTALE;
    return -1;
  }
  return descriptor;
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

/* An empty file needs no space, so it can tell of a full disk when nothing else can. */
static void leave_marker(const char *draft, const char *directory, const struct gtap_header *header,
                         int error) {
  char marker[PATH_MAX];
  snprintf(marker, sizeof marker, "%s/%s@%" PRIu32 "@%d" GTAP_UNWRITTEN_SUFFIX, directory,
           header->run, header->pid, error);
  if (rename(draft, marker) != 0)
    unlink(draft);
}

int storage_create(const char *directory, const char *collector, const char *run) {
  struct gtap_header header = identity_new_header(collector, run);
  if (!choose_path(directory, &header) || !make_directories(directory))
    return errno;

  /* The file gets its name once it has a header, so a kill leaves no result file that is not one.
   */
  char draft[sizeof file.path + sizeof ".new"];
  snprintf(draft, sizeof draft, "%s.new", file.path);
  int descriptor = open_above_standard_streams(draft, O_CREAT | O_EXCL);
  if (descriptor < 0)
    return errno;
  struct stat status;
  struct gtap_header *mapped =
      fstat(descriptor, &status) == 0 ? reserve_and_map(descriptor, 0, STORAGE_BLOCK) : NULL;
  close_keeping_errno(descriptor);
  if (mapped) {
    header.size = STORAGE_BLOCK;
    header.tick_length = clock_tick_length((struct clock_pair){header.base_ticks, header.base_ns});
    *mapped = header;
  }
  if (!mapped || rename(draft, file.path) != 0) {
    int error = errno;
    if (mapped)
      munmap(mapped, STORAGE_BLOCK);
    leave_marker(draft, directory, &header, error);
    return error;
  }
  file.device = status.st_dev;
  file.inode = status.st_ino;
  file.next_refinement = 0;
  storage_header = mapped;
  return 0;
}

const char *storage_path(void) {
  return file.path;
}

struct gtap_chunk *storage_add_chunk(enum gtap_chunk_kind kind, size_t size) {
  struct gtap_header *header = storage_header;
  int descriptor = reopen();
  if (descriptor < 0)
    return NULL;
  struct gtap_chunk *chunk = reserve_and_map(descriptor, header->size, size);
  close_keeping_errno(descriptor);
  if (!chunk)
    return NULL;

  struct clock_pair now = clock_read_pair();
  *chunk = (struct gtap_chunk){.size = (uint32_t)size,
                               .kind = (uint16_t)kind,
                               .sequence = header->chunks,
                               .clock_ticks = now.ticks,
                               .clock_ns = now.ns,
                               .earliest = now.ticks,
                               .latest = now.ticks};
  chunk->check = gtap_chunk_check(chunk, header->id);
  memcpy(chunk->magic, GTAP_CHUNK_MAGIC, sizeof chunk->magic);
  /* The header claims the chunk last, so a kill in between is not mistaken for damage. */
  STORE_RELEASE(header->size, header->size + size);
  STORE_RELEASE(header->chunks, header->chunks + 1);
  storage_refine_clock(now.ticks);
  return chunk;
}

void storage_prefault(struct gtap_chunk *chunk) {
  size_t lead = page_offset((uintptr_t)chunk);
  madvise((char *)chunk - lead, lead + chunk->size, MADV_POPULATE_WRITE);
}

void storage_seal(struct gtap_chunk *chunk) {
  /* Pairs with the release store in lane_commit. */
  uint64_t length = LOAD_ACQUIRE(chunk->committed);
  STORE_RELAXED(chunk->seal, length << 32 | crc32c(0, chunk + 1, length));
}

void storage_unmap(struct gtap_chunk *chunk) {
  size_t lead = page_offset((uintptr_t)chunk);
  munmap((char *)chunk - lead, lead + chunk->size);
}

void storage_refine_clock(uint64_t now) {
  struct gtap_header *header = storage_header;
  if (now < LOAD_RELAXED(file.next_refinement))
    return;
  STORE_RELAXED(file.next_refinement, now + (now - header->base_ticks) / 2);
  uint64_t known = LOAD_RELAXED(header->tick_length);
  uint64_t measured = clock_tick_length((struct clock_pair){header->base_ticks, header->base_ns});
  /* A large change is no better measurement: the machine slept, and one clock stood still. */
  if (MAX(known, measured) - MIN(known, measured) < known / 100)
    STORE_RELAXED(header->tick_length, measured);
}

void storage_forget(void) {
  storage_header = NULL;
}
