#include "base/os/streams.h"

#include "base/os/files.h"
#include "base/os/names.h"
#include "base/os/windows/win32.h"

#include <io.h>

enum { BUFFER_BYTES = 1 << 16 };

/* It takes over the descriptor. */
static FILE *stream_on(int descriptor) {
  int number = descriptor < 0 ? -1 : _open_osfhandle((intptr_t)handle_of(descriptor), 0);
  FILE *stream = number < 0 ? NULL : _fdopen(number, "wb");
  if (stream)
    setvbuf(stream, NULL, _IOFBF, BUFFER_BYTES);
  return stream;
}

/* The C library has no such stream. This one is on a file, which only long texts ever reach. */
bool os_open_memory_stream(struct memory_stream *stream) {
  *stream = (struct memory_stream){.file = stream_on(os_open_scratch(OS_TEMPORARY_FILES))};
  return stream->file;
}

char *os_take_memory_stream(struct memory_stream *stream, size_t *length) {
  FILE *file = stream->file;
  int number = _fileno(file);
  size_t written = (size_t)_telli64(number);
  size_t buffered = (size_t)(file->_ptr - file->_base);
  *length = written + buffered;
  free(stream->bytes);
  stream->bytes = calloc(*length + 1, 1);
  if (!stream->bytes || ferror(file) ||
      (written && (os_read_at((int)_get_osfhandle(number), stream->bytes, written, 0) < 0 ||
                   _lseeki64(number, 0, SEEK_SET) != 0)))
    return NULL;
  memcpy(stream->bytes + written, file->_base, buffered);
  file->_ptr = file->_base;
  file->_cnt = 0;
  return stream->bytes;
}

void os_close_memory_stream(struct memory_stream *stream) {
  fclose(stream->file);
  free(stream->bytes);
}

FILE *os_watch_stream(struct watched_stream *watched, int descriptor) {
  *watched = (struct watched_stream){descriptor, 0};
  return stream_on(descriptor);
}

/* The reason for an earlier failure is gone, unless the next write fails too. */
static int flush(FILE *stream) {
  bool failed_before = ferror(stream);
  if (fflush(stream) != 0)
    return error_of(_doserrno);
  return failed_before ? EIO : 0;
}

int os_close_watched(FILE *stream, const struct watched_stream *watched) {
  (void)watched;
  int error = flush(stream);
  return fclose(stream) != 0 && !error ? errno : error;
}

void os_watch_standard_output(void) {}

/* A reader that has seen enough is no error to tell of. On Linux, SIGPIPE ends the command. */
int os_flush_standard_output(void) {
  int error = flush(stdout);
  if (error && GetFileType(GetStdHandle(STD_OUTPUT_HANDLE)) == FILE_TYPE_PIPE)
    exit(EXIT_FAILURE);
  return error;
}
