#include "rcprof/other_data.h"

#include "base/files.h"
#include "base/os/files.h"
#include "merge/read/scan.h"
#include "support/invocation.h"

bool holds_other_data(const char *path, const char *mark) {
  enum { HEADERS_BYTES = 4096 };
  struct file_status status;
  if (!os_path_status(path, &status) || !status.is_regular || !status.size ||
      file_kind_of(path) != FILE_OTHER)
    return false;
  OWNED char *start = read_file(path, HEADERS_BYTES, NULL);
  if (start && strstr(start, mark))
    return false;
  say("%s is there already, and is no profile; choose another name with -o", path);
  return true;
}
