#include "base/os/file_systems.h"

#include "base/os/paths.h"
#include "base/os/windows/opening.h"

uint64_t os_free_space(const char *path) {
  FREED wchar_t *wide = wide_path(path);
  ULARGE_INTEGER room;
  return wide && GetDiskFreeSpaceExW(wide, &room, NULL, NULL) ? room.QuadPart : UINT64_MAX;
}

/* The real path of a file on a network drive names its server. */
bool os_is_safe_to_map(int descriptor) {
  const DWORD without_space = FILE_ATTRIBUTE_COMPRESSED | FILE_ATTRIBUTE_SPARSE_FILE;
  BY_HANDLE_FILE_INFORMATION status;
  FREED char *path = path_of_descriptor(descriptor);
  if (!path || os_names_a_host(path) || !GetFileInformationByHandle(handle_of(descriptor), &status))
    return false;
  UINT drive = GetDriveTypeW((wchar_t[]){(wchar_t)*path, L':', L'\\', L'\0'});
  return (drive == DRIVE_FIXED || drive == DRIVE_RAMDISK) &&
         !(status.dwFileAttributes & without_space);
}

void os_avoid_copy_on_write(int descriptor) {
  (void)descriptor;
}
