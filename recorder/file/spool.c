#include "recorder/file/spool.h"

#include "base/files.h"
#include "format/errors.h"
#include "recorder/file/identity.h"
#include "recorder/file/readers.h"
#include "recorder/guest.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { COPY_BYTES = 1 << 20 };

static int create(const struct spool *spool, int directory, const char *name) {
  int descriptor = openat(directory, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (descriptor >= 0)
    readers_admit(descriptor, directory, spool->settings);
  return descriptor;
}

int spool_announce(struct spool *spool, const char *run, const char *place) {
  uint64_t random[2];
  char host[HOST_NAME_MAX + 1] = "";
  char text[sizeof host + PATH_MAX];
  identity_random((uint8_t *)random);
  gethostname(host, sizeof host - 1);
  snprintf(text, sizeof text, "%s:%s", host, place);
  snprintf(spool->marker, sizeof spool->marker, "%s@%d@%d@%016" PRIx64 GTAP_UNWRITTEN_SUFFIX, run,
           getpid(), ERROR_STILL_SPOOLED, random[0]);
  int directory = result_directory_open(spool->output, spool->settings);
  int marker = directory < 0 ? -1 : create(spool, directory, spool->marker);
  int error = marker < 0 ? errno : 0;
  if (marker >= 0) {
    guest_write(marker, text, strlen(text));
    close(marker);
  }
  if (directory >= 0)
    close(directory);
  return error;
}

static int copy(const char *path, int target) {
  char *bytes = malloc(COPY_BYTES);
  int source = bytes ? open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW) : -1;
  ssize_t got = -1;
  while (source >= 0 && (got = TEMP_FAILURE_RETRY(read(source, bytes, COPY_BYTES))) > 0 &&
         guest_write(target, bytes, (size_t)got))
    continue;
  int error = got || fsync(target) != 0 ? errno : 0;
  if (source >= 0)
    close(source);
  free(bytes);
  return error;
}

int spool_move_out(const struct spool *spool, const char *path) {
  char draft[NAME_MAX + 1];
  snprintf(draft, sizeof draft, "%.200s.new", base_name(path));
  int directory = result_directory_open(spool->output, spool->settings);
  if (directory < 0)
    return errno;
  int target = create(spool, directory, draft);
  int error = target < 0 ? errno : copy(path, target);
  if (target >= 0 && close(target) != 0 && !error)
    error = errno;
  if (!error && renameat(directory, draft, directory, base_name(path)) != 0)
    error = errno;
  if (!error)
    unlink(path);
  else if (target >= 0)
    unlinkat(directory, draft, 0);
  close(directory);
  return error;
}

void spool_withdraw(const struct spool *spool) {
  int directory = result_directory_open(spool->output, spool->settings);
  if (directory >= 0) {
    unlinkat(directory, spool->marker, 0);
    close(directory);
  }
}
