#include "recorder/file/result_file.h"

#include "base/files.h"
#include "base/macros.h"
#include "base/os/clocks.h"
#include "base/os/file_systems.h"
#include "base/os/files.h"
#include "base/os/mappings.h"
#include "base/os/paths.h"
#include "format/errors.h"
#include "recorder/file/kept_descriptor.h"
#include "recorder/file/quota.h"
#include "recorder/file/readers.h"
#include "recorder/guest.h"

#include <inttypes.h>
#include <stdio.h>

struct gtap_header *result_header;

static struct {
  char path[PATH_MAX];
  struct file_id id;
  struct gtap_header saved_header;
  int behind_error; /* that the marker names; or 0 */
  uint64_t opened_ns;
  uint64_t resting_until_ns;
  int resting_error;
  bool is_closing;
  bool is_open; /* from reopen to close_reopened, which a longjmp may skip */
} file;

/* Writing past the limit would be a signal. */
static bool is_within_limit(uint64_t end) {
  errno = EFBIG;
  return end <= os_file_size_limit();
}

static bool write_piece(int descriptor, struct file_piece piece) {
  return is_within_limit(piece.offset + piece.length) &&
         os_write_at(descriptor, piece.bytes, piece.length, piece.offset);
}

/* Touching a page without disk space behind it would be a signal too. */
static void *reserve_and_map(int descriptor, uint64_t offset, size_t size) {
  if (!is_within_limit(offset + size) || !os_reserve(descriptor, offset, size))
    return NULL;
  return os_map_file(descriptor, offset, size);
}

static void *extend_and_allocate(int descriptor, uint64_t offset, size_t size) {
  if (!is_within_limit(offset + size))
    return NULL;
  /* Where space cannot be reserved, a full disk shows when the records are saved. */
  if (!os_reserve_quickly(descriptor, offset, size) &&
      (os_is_out_of_space(errno) ||
       !write_piece(descriptor, (struct file_piece){"", 1, offset + size - 1})))
    return NULL;
  return os_map_memory(size);
}

/* A FUSE mount may number its files anew, so the id in the header has the last word. */
static bool is_own_file(int descriptor) {
  struct file_status status;
  uint8_t id[sizeof result_header->id];
  if (!os_file_status(descriptor, &status))
    return false;
  if (is_same_file(status.id, file.id))
    return true;
  if (!status.is_regular ||
      os_read_at(descriptor, id, sizeof id, offsetof(struct gtap_header, id)) != sizeof id ||
      memcmp(id, result_header->id, sizeof id) != 0)
    return false;
  file.id = status.id;
  return true;
}

/* A full disk can take long to say so. The file is then left alone for many times as long, so that
 * the program keeps its pace. The attempts at exit are made regardless. */
static void rest_after(int error) {
  enum { SLOW_FAILURE_NS = NS_PER_MS, REST_FACTOR = 50 };
  uint64_t now = os_steady_ns();
  if (os_is_out_of_space(error) && now - file.opened_ns > SLOW_FAILURE_NS) {
    file.resting_until_ns = now + REST_FACTOR * (now - file.opened_ns);
    file.resting_error = error;
  }
}

void result_file_stop_resting(void) {
  STORE_RELAXED(file.is_closing, true);
}

static bool close_reopened(int descriptor) {
  bool closed = os_close(descriptor);
  file.is_open = false;
  return closed;
}

/* Its number may never have been stored. It was the lowest that was free, as `newest` was. */
static void close_abandoned(int newest) {
  struct file_status status;
  for (int descriptor = OS_STANDARD_ERROR + 1; descriptor < newest; descriptor++)
    if (os_file_status(descriptor, &status) && is_same_file(status.id, file.id) &&
        os_is_open_to_update(descriptor) && descriptor != kept_descriptor())
      os_close(descriptor);
}

static int reopen(void) {
  file.opened_ns = os_steady_ns();
  if (file.opened_ns < file.resting_until_ns && !LOAD_RELAXED(file.is_closing)) {
    errno = file.resting_error;
    return -1;
  }
  bool was_open = EXCHANGE(file.is_open, true);
  int descriptor = os_open_in(OS_CURRENT_DIRECTORY, file.path, OPEN_TO_UPDATE);
  if (was_open)
    close_abandoned(descriptor);
  if (descriptor >= 0 && !is_own_file(descriptor)) {
    close_reopened(descriptor);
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
  KEEPING_ERRNO(close_reopened(descriptor));
  if (!memory)
    rest_after(errno);
  return memory;
}

/* Other threads go on counting meanwhile. */
static struct gtap_header header_snapshot(void) {
  uint64_t words[sizeof(struct gtap_header) / sizeof(uint64_t)];
  for (size_t at = 0; at < COUNT_OF(words); at++)
    words[at] = LOAD_RELAXED(((const uint64_t *)result_header)[at]);
  struct gtap_header copy;
  return *(struct gtap_header *)memcpy(&copy, words, sizeof copy);
}

/* All but the pause flag, which `gputap pause` writes. */
static bool save_header(int descriptor, bool only_if_changed) {
  const size_t flag = offsetof(struct gtap_header, paused);
  const size_t after = flag + sizeof result_header->paused;
  struct gtap_header copy = header_snapshot();
  const char *bytes = (const char *)&copy;
  if (only_if_changed && memcmp(&copy, &file.saved_header, sizeof copy) == 0)
    return true;
  if (!write_piece(descriptor, (struct file_piece){bytes + after, sizeof copy - after, after}) ||
      !write_piece(descriptor, (struct file_piece){bytes, flag, 0}))
    return false;
  file.saved_header = copy;
  return true;
}

static int write_all(int descriptor, const struct file_piece *pieces, size_t count, bool quickly) {
  int error = 0;
  for (size_t at = 0; !error && at < count; at++)
    error = write_piece(descriptor, pieces[at]) ? 0 : errno;
  return !save_header(descriptor, quickly) && !error ? errno : error;
}

/* A network file system may tell of a full disk only now. */
static int close_after(int descriptor, int error) {
  if (!close_reopened(descriptor) && errno != EINTR && !error)
    error = errno;
  rest_after(error);
  return error;
}

int result_file_save(const struct file_piece *pieces, size_t count) {
  uint32_t paused = 0;
  int descriptor = reopen();
  if (descriptor < 0)
    return errno;
  int error = write_all(descriptor, pieces, count, false);
  if (os_read_at(descriptor, &paused, sizeof paused, offsetof(struct gtap_header, paused)) ==
      sizeof paused)
    STORE_RELAXED(result_header->paused, paused);
  return close_after(descriptor, error);
}

int result_file_save_quickly(const struct file_piece *pieces, size_t count) {
  int descriptor = kept_descriptor();
  if (descriptor >= 0 && !write_all(descriptor, pieces, count, true))
    return 0;
  kept_descriptor_drop();
  if ((descriptor = reopen()) < 0)
    return errno;
  int error = write_all(descriptor, pieces, count, true);
  kept_descriptor_offer(descriptor);
  uint64_t written_ns = os_steady_ns();
  error = close_after(descriptor, error);
  kept_descriptor_note_closing(os_steady_ns() - written_ns);
  return error;
}

/* An empty file needs no space. One whose result file is gone would be litter. */
void result_file_mark_behind(int error) {
  char marker[PATH_MAX + NAME_MAX];
  if (!error == !file.behind_error || error == ENOENT || error == ESTALE)
    return;
  snprintf(marker, sizeof marker, "%.*s%s@%" PRIu32 "@%d" GTAP_BEHIND_MARK GTAP_UNWRITTEN_SUFFIX,
           (int)(base_name(file.path) - file.path), file.path, result_header->run,
           result_header->pid, error ? error : file.behind_error);
  file.behind_error = error;
  int descriptor = error ? os_open_in(OS_CURRENT_DIRECTORY, marker, OPEN_NEW_PRIVATE) : -1;
  if (!error)
    os_remove_in(OS_CURRENT_DIRECTORY, marker);
  else if (descriptor >= 0)
    os_close(descriptor);
  else if (errno != EEXIST)
    guest_warn("cannot write to %s: %s; records may be lost", file.path, strerror(error));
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
  if (!os_rename_in(directory, draft, marker))
    os_remove_in(directory, draft);
}

static struct gtap_header *write_header(int descriptor, const struct gtap_header *header) {
  bool plain = header->flags & GTAP_HEADER_PLAIN_WRITES;
  struct gtap_header *memory = plain ? extend_and_allocate(descriptor, 0, header->size)
                                     : reserve_and_map(descriptor, 0, header->size);
  if (memory && plain && !write_piece(descriptor, (struct file_piece){header, sizeof *header, 0})) {
    KEEPING_ERRNO(os_unmap(memory, header->size));
    return NULL;
  }
  return memory ? memcpy(memory, header, sizeof *header) : NULL;
}

static void choose_writes(int descriptor, struct gtap_header *header,
                          const struct settings *settings) {
  uint64_t writes = settings->values[OPTION_WRITES].number;
  if (writes == WRITES_AUTO ? !os_is_safe_to_map(descriptor) : writes == WRITES_PLAIN)
    header->flags |= GTAP_HEADER_PLAIN_WRITES;
  if (header->flags & GTAP_HEADER_PLAIN_WRITES) {
    header->flags |= GTAP_HEADER_SAVED_AT_WAITS;
    os_avoid_copy_on_write(descriptor);
  }
  header->signature.check = gtap_header_check(header);
}

/* The file gets its name once it has a header, so a kill leaves no result file that is not one. */
static int create_in(int directory, struct gtap_header *header, const struct settings *settings) {
  char draft[NAME_MAX + 1];
  snprintf(draft, sizeof draft, "%.200s.new", base_name(file.path));
  int descriptor = os_open_in(directory, draft, OPEN_NEW_PRIVATE);
  if (descriptor < 0)
    return errno;
  struct file_status status = {0};
  choose_writes(descriptor, header, settings);
  readers_admit(descriptor, directory, settings);
  struct gtap_header *memory = quota_allows(header->size) && os_file_status(descriptor, &status)
                                   ? write_header(descriptor, header)
                                   : NULL;
  KEEPING_ERRNO(os_close(descriptor));
  if (!memory || !os_rename_in(directory, draft, base_name(file.path))) {
    int error = errno;
    if (memory)
      os_unmap(memory, header->size);
    leave_marker(directory, draft, header, error);
    return error;
  }
  file.id = status.id;
  file.behind_error = 0;
  file.is_closing = false;
  result_header = memory;
  return 0;
}

int result_file_create(const char *path, struct gtap_header header,
                       const struct settings *settings) {
  int directory = choose_path(path, &header) ? result_directory_open(path, settings) : -1;
  if (directory < 0)
    return errno;
  int error = create_in(directory, &header, settings);
  os_close(directory);
  return error;
}

const char *result_file_path(void) {
  return file.path;
}
