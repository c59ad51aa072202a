/* The functions that open a file are in opening.c. */
#include "base/os/files.h"

#include "base/os/windows/opening.h"
#include "base/os/windows/security.h"

enum { LARGEST_TRANSFER = 1 << 30, OWNER_READS = 0400, OWNER_WRITES = 0200 };

bool os_is_open_to_update(int file) {
  return WriteFile(handle_of(file), "", 0, &(DWORD){0}, NULL);
}

bool os_close(int file) {
  return succeeded(CloseHandle(handle_of(file)));
}

static OVERLAPPED place_at(uint64_t offset) {
  return (OVERLAPPED){.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
}

static int64_t read_some(int file, void *bytes, size_t length, OVERLAPPED *place) {
  DWORD count = 0;
  if (succeeded(
          ReadFile(handle_of(file), bytes, (DWORD)MIN(length, LARGEST_TRANSFER), &count, place)))
    return count;
  if (GetLastError() == ERROR_INVALID_FUNCTION)
    errno = EISDIR;
  return GetLastError() == ERROR_HANDLE_EOF || GetLastError() == ERROR_BROKEN_PIPE ? 0 : -1;
}

int64_t os_read(int file, void *bytes, size_t length) {
  return read_some(file, bytes, length, NULL);
}

int64_t os_read_at(int file, void *bytes, size_t length, uint64_t offset) {
  size_t done = 0;
  for (int64_t got = 1; got && done < length; done += (size_t)got) {
    OVERLAPPED place = place_at(offset + done);
    if ((got = read_some(file, (char *)bytes + done, length - done, &place)) < 0)
      return -1;
  }
  return (int64_t)done;
}

/* `offset` is NULL for the file's own position. */
static bool write_whole(int file, const char *bytes, size_t length, const uint64_t *offset) {
  for (size_t done = 0; done < length;) {
    OVERLAPPED place = place_at(offset ? *offset + done : 0);
    DWORD count = 0;
    if (!succeeded(WriteFile(handle_of(file), bytes + done,
                             (DWORD)MIN(length - done, LARGEST_TRANSFER), &count,
                             offset ? &place : NULL) &&
                   count))
      return false;
    done += count;
  }
  return true;
}

bool os_write(int file, const void *bytes, size_t length) {
  return write_whole(file, bytes, length, NULL);
}

bool os_write_at(int file, const void *bytes, size_t length, uint64_t offset) {
  return write_whole(file, bytes, length, &offset);
}

uint64_t os_file_size_limit(void) {
  return UINT64_MAX;
}

bool os_sync(int file) {
  return succeeded(FlushFileBuffers(handle_of(file)));
}

/* A file that grows gets its disk space at once, unless it is compressed or sparse. */
bool os_reserve(int file, uint64_t offset, size_t size) {
  LARGE_INTEGER present;
  FILE_END_OF_FILE_INFO wanted = {.EndOfFile.QuadPart = (int64_t)(offset + size)};
  return succeeded(GetFileSizeEx(handle_of(file), &present)) &&
         (present.QuadPart >= wanted.EndOfFile.QuadPart ||
          succeeded(SetFileInformationByHandle(handle_of(file), FileEndOfFileInfo, &wanted,
                                               sizeof wanted)));
}

bool os_reserve_quickly(int file, uint64_t offset, size_t size) {
  return os_reserve(file, offset, size);
}

bool os_is_out_of_space(int error) {
  return error == ENOSPC || error == EDQUOT;
}

/* Files in the cloud are reparse points too, and stand for no other name. */
static bool is_link(HANDLE file) {
  FILE_ATTRIBUTE_TAG_INFO tag;
  return GetFileInformationByHandleEx(file, FileAttributeTagInfo, &tag, sizeof tag) &&
         tag.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT &&
         IsReparseTagNameSurrogate(tag.ReparseTag);
}

bool os_file_status(int file, struct file_status *status) {
  HANDLE handle = handle_of(file);
  BY_HANDLE_FILE_INFORMATION native;
  DWORD type = GetFileType(handle);
  *status = (struct file_status){.permissions = OWNER_READS | OWNER_WRITES};
  if (type == FILE_TYPE_CHAR || type == FILE_TYPE_PIPE)
    return true;
  if (!succeeded(GetFileInformationByHandle(handle, &native)))
    return false;
  status->size = (uint64_t)native.nFileSizeHigh << 32 | native.nFileSizeLow;
  status->is_link = is_link(handle);
  status->is_directory = !status->is_link && native.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
  status->is_regular = !status->is_link && !status->is_directory;
  status->id = (struct file_id){native.dwVolumeSerialNumber,
                                (uint64_t)native.nFileIndexHigh << 32 | native.nFileIndexLow};
  status->names = native.nNumberOfLinks;
  status->modified_ns = wall_ns_of(native.ftLastWriteTime);
  read_access(handle, status);
  if (status->is_regular && native.dwFileAttributes & FILE_ATTRIBUTE_READONLY)
    status->permissions &= ~(unsigned)(OWNER_WRITES | GROUP_WRITES | OTHERS_WRITE);
  return true;
}

/* Another user's private file shows its attributes, but not its access list. */
static bool status_by_name(const char *path, DWORD flags, struct file_status *status) {
  int file = open_existing(path, FILE_READ_ATTRIBUTES | READ_CONTROL, flags);
  if (file < 0 && errno == EACCES)
    file = open_existing(path, FILE_READ_ATTRIBUTES, flags);
  if (file < 0)
    return false;
  bool is_known = os_file_status(file, status);
  KEEPING_ERRNO(os_close(file));
  return is_known;
}

bool os_path_status(const char *path, struct file_status *status) {
  return status_by_name(path, 0, status);
}

bool os_link_status(const char *path, struct file_status *status) {
  return status_by_name(path, FILE_FLAG_OPEN_REPARSE_POINT, status);
}
