#include "base/os/windows/win32.h"

/* An error that POSIX has no name for is this plus Windows' own number. */
enum { FIRST_OWN_ERROR = 1 << 16 };

int error_of(DWORD code) {
  static const struct {
    DWORD code;
    int error;
  } errors[] = {
      {ERROR_FILE_NOT_FOUND, ENOENT},
      {ERROR_PATH_NOT_FOUND, ENOENT},
      {ERROR_DELETE_PENDING, ENOENT},
      {ERROR_ACCESS_DENIED, EACCES},
      {ERROR_FILE_EXISTS, EEXIST},
      {ERROR_ALREADY_EXISTS, EEXIST},
      {ERROR_DIRECTORY, ENOTDIR},
      {ERROR_DIR_NOT_EMPTY, ENOTEMPTY},
      {ERROR_DISK_FULL, ENOSPC},
      {ERROR_HANDLE_DISK_FULL, ENOSPC},
      {DISK_QUOTA_IS_EXCEEDED, EDQUOT},
      {ERROR_FILE_TOO_LARGE, EFBIG},
      {ERROR_WRITE_PROTECT, EROFS},
      {ERROR_NOT_ENOUGH_MEMORY, ENOMEM},
      {ERROR_OUTOFMEMORY, ENOMEM},
      {ERROR_COMMITMENT_LIMIT, ENOMEM},
      {ERROR_TOO_MANY_OPEN_FILES, EMFILE},
      {ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG},
      {ERROR_CANT_RESOLVE_FILENAME, ELOOP},
      {ERROR_BROKEN_PIPE, EPIPE},
      {ERROR_NO_DATA, EPIPE},
  };
  for (size_t at = 0; at < COUNT_OF(errors); at++)
    if (errors[at].code == code)
      return errors[at].error;
  return FIRST_OWN_ERROR + (int)LOWORD(code);
}

bool succeeded(BOOL result) {
  if (!result)
    errno = error_of(GetLastError());
  return result;
}

static const char *own_error_text(DWORD code) {
  wchar_t message[512] = L"";
  DWORD length = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS |
                                    FORMAT_MESSAGE_MAX_WIDTH_MASK,
                                NULL, code, 0, message, COUNT_OF(message), NULL);
  while (length && wcschr(L". \r\n", message[length - 1]))
    message[--length] = L'\0';
  FREED char *words = narrow(message);
  char *text = NULL;
  if (asprintf(&text, "%s (error %lu)", words && length ? words : "Windows refused", code) < 0)
    return NULL;
  return lasting_text(text);
}

/* glibc's words, where the C library has others or none, so that reports are the same. */
#undef strerror
char *windows_error_text(int error) {
  static const char *const texts[] = {
      [ENOMEM] = "Cannot allocate memory", [ENAMETOOLONG] = "File name too long",
      [ENOTEMPTY] = "Directory not empty", [ELOOP] = "Too many levels of symbolic links",
      [ESTALE] = "Stale file handle",      [EDQUOT] = "Disk quota exceeded"};
  const char *text = (size_t)error < COUNT_OF(texts) ? texts[error] : NULL;
  if (error >= FIRST_OWN_ERROR)
    text = own_error_text((DWORD)(error - FIRST_OWN_ERROR));
  return text ? (char *)text : strerror(error);
}
