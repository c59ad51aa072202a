#include "recorder/readers.h"

#include "base/directories.h"

static unsigned file_mode(const struct settings *settings) {
  static const unsigned modes[] = {[READABLE_BY_USER] = 0600,
                                   [READABLE_BY_OWNER] = 0600,
                                   [READABLE_BY_GROUP] = 0640,
                                   [READABLE_BY_ALL] = 0644};
  return modes[settings->values[OPTION_READABLE_BY].number];
}

int result_directory_open(const char *path, const struct settings *settings) {
  unsigned mode = file_mode(settings);
  return open_trusted_directory(path, mode | (mode & 0444) >> 2);
}

void readers_admit(int file, int directory, const struct settings *settings) {
  (void)directory;
  fchmod(file, file_mode(settings));
}
