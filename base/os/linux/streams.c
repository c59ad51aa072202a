#include "base/os/streams.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static struct watched_stream standard_output;

bool os_open_memory_stream(struct memory_stream *stream) {
  stream->file = open_memstream(&stream->bytes, &stream->length);
  return stream->file;
}

char *os_take_memory_stream(struct memory_stream *stream, size_t *length) {
  if (fflush(stream->file) != 0)
    return NULL;
  *length = stream->length;
  stream->bytes[*length] = '\0';
  rewind(stream->file);
  return stream->bytes;
}

void os_close_memory_stream(struct memory_stream *stream) {
  fclose(stream->file);
  free(stream->bytes);
}

static void note_failure(struct watched_stream *watched, bool failed) {
  if (failed && !watched->error)
    watched->error = errno;
}

static ssize_t write_watched(void *cookie, const char *bytes, size_t length) {
  struct watched_stream *watched = cookie;
  size_t done = 0;
  /* What follows a lost piece would only hide the gap. */
  while (done < length && !watched->error) {
    ssize_t wrote = TEMP_FAILURE_RETRY(write(watched->descriptor, bytes + done, length - done));
    if (!wrote)
      errno = EIO;
    note_failure(watched, wrote <= 0);
    done += wrote > 0 ? (size_t)wrote : 0;
  }
  return (ssize_t)done;
}

static int seek_watched(void *cookie, off64_t *offset, int from) {
  struct watched_stream *watched = cookie;
  *offset = lseek64(watched->descriptor, *offset, from);
  note_failure(watched, *offset < 0 && errno != ESPIPE);
  return *offset < 0 ? -1 : 0;
}

static int close_watched(void *cookie) {
  struct watched_stream *watched = cookie;
  note_failure(watched, close(watched->descriptor) != 0);
  return 0;
}

FILE *os_watch_stream(struct watched_stream *watched, int descriptor) {
  *watched = (struct watched_stream){descriptor, 0};
  /* A terminal must be known as one, and does not fill up. */
  if (isatty(descriptor))
    return fdopen(descriptor, "w");
  return fopencookie(watched, "w",
                     (cookie_io_functions_t){
                         .write = write_watched, .seek = seek_watched, .close = close_watched});
}

static int first_error(const struct watched_stream *watched, bool failed_now, bool failed_before) {
  if (watched->error)
    return watched->error;
  return failed_now ? errno : failed_before ? EIO : 0;
}

int os_close_watched(FILE *stream, const struct watched_stream *watched) {
  bool failed_before = ferror(stream);
  return first_error(watched, fclose(stream) != 0, failed_before);
}

void os_watch_standard_output(void) {
  FILE *stream = isatty(STDOUT_FILENO) ? NULL : os_watch_stream(&standard_output, STDOUT_FILENO);
  if (stream)
    stdout = stream;
}

int os_flush_standard_output(void) {
  bool failed_before = ferror(stdout);
  int error = first_error(&standard_output, fflush(stdout) != 0, failed_before);
  /* A network file system may tell of a full disk only when a descriptor is closed. */
  int copy = error ? -1 : fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
  return copy >= 0 && close(copy) != 0 ? errno : error;
}
