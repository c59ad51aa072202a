#include "recorder/file/readers.h"

#include "base/os/directories.h"
#include "base/os/windows/security.h"

/* A new directory inherits its access list, and each file in it gets its own. */
int result_directory_open(const char *path, const struct settings *settings) {
  (void)settings;
  return os_open_trusted_directory(path, 0700);
}

void readers_admit(int file, int directory, const struct settings *settings) {
  (void)directory;
  uint64_t readers = settings->values[OPTION_READABLE_BY].number;
  if (readers == READABLE_BY_ALL)
    let_everyone_read(handle_of(file));
  else if (readers != READABLE_BY_USER)
    let_directory_decide(handle_of(file));
}
