#include "recorder/file/spool.h"

#include "base/files.h"
#include "base/os/files.h"
#include "base/os/machine.h"
#include "base/os/paths.h"
#include "base/os/processes.h"
#include "format/errors.h"
#include "format/format.h"
#include "recorder/file/readers.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { COPY_BYTES = 1 << 20 };

static int create(const struct spool *spool, int directory, const char *name) {
  int descriptor = os_open_in(directory, name, OPEN_NEW_PRIVATE);
  if (descriptor >= 0)
    readers_admit(descriptor, directory, spool->settings);
  return descriptor;
}

int spool_announce(struct spool *spool, const char *run, const char *place) {
  uint64_t random[2];
  char host[NAME_MAX + 1];
  char text[sizeof host + PATH_MAX];
  os_random((uint8_t *)random);
  os_host_name(host, sizeof host);
  snprintf(text, sizeof text, "%s:%s", host, place);
  snprintf(spool->marker, sizeof spool->marker,
           "%s@%" PRIu32 "@%d@%016" PRIx64 GTAP_UNWRITTEN_SUFFIX, run, os_process_id(),
           ERROR_STILL_SPOOLED, random[0]);
  int directory = result_directory_open(spool->output, spool->settings);
  int marker = directory < 0 ? -1 : create(spool, directory, spool->marker);
  int error = marker < 0 ? errno : 0;
  if (marker >= 0) {
    os_write(marker, text, strlen(text));
    os_close(marker);
  }
  if (directory >= 0)
    os_close(directory);
  return error;
}

static int copy(const char *path, int target) {
  char *bytes = malloc(COPY_BYTES);
  int source = bytes ? os_open_in(OS_CURRENT_DIRECTORY, path, OPEN_TO_READ) : -1;
  int64_t got = -1;
  while (source >= 0 && (got = os_read(source, bytes, COPY_BYTES)) > 0 &&
         os_write(target, bytes, (size_t)got))
    continue;
  int error = got || !os_sync(target) ? errno : 0;
  if (source >= 0)
    os_close(source);
  free(bytes);
  return error;
}

/* The spool may be the output directory under another name. */
static bool is_in_place(const struct spool *spool, const char *path) {
  char target[PATH_MAX];
  struct file_status here;
  struct file_status there;
  snprintf(target, sizeof target, "%s/%s", spool->output, base_name(path));
  return os_path_status(path, &here) && os_path_status(target, &there) &&
         is_same_file(here.id, there.id);
}

int spool_move_out(const struct spool *spool, const char *path) {
  if (is_in_place(spool, path))
    return 0;
  char draft[NAME_MAX + 1];
  snprintf(draft, sizeof draft, "%.200s.new", base_name(path));
  int directory = result_directory_open(spool->output, spool->settings);
  if (directory < 0)
    return errno;
  int target = create(spool, directory, draft);
  int error = target < 0 ? errno : copy(path, target);
  if (target >= 0 && !os_close(target) && !error)
    error = errno;
  if (!error && !os_rename_in(directory, draft, base_name(path)))
    error = errno;
  if (!error)
    os_remove_in(OS_CURRENT_DIRECTORY, path);
  else if (target >= 0)
    os_remove_in(directory, draft);
  os_close(directory);
  return error;
}

void spool_withdraw(const struct spool *spool) {
  int directory = result_directory_open(spool->output, spool->settings);
  if (directory >= 0) {
    os_remove_in(directory, spool->marker);
    os_close(directory);
  }
}
