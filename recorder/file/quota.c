#include "recorder/file/quota.h"

#include "base/files.h"
#include "base/now.h"
#include "format/errors.h"
#include "format/format.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>

enum { PARTS_OF_THE_ROOM = 64 };

static struct quota {
  const char *directory;
  uint64_t limit;
  uint64_t granted;
  uint64_t full_until_ns;
} quota;

void quota_start(const char *directory, uint64_t limit) {
  quota = (struct quota){.directory = directory, .limit = limit};
}

static uint64_t size_of_results(void) {
  uint64_t total = 0;
  DIR *directory = opendir(quota.directory);
  if (!directory)
    return 0;
  struct stat status;
  for (const struct dirent *entry; (entry = readdir(directory));)
    if (ends_with(entry->d_name, GTAP_SUFFIX) &&
        fstatat(dirfd(directory), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0)
      total += (uint64_t)status.st_size;
  closedir(directory);
  return total;
}

bool quota_allows(uint64_t bytes) {
  if (!quota.limit)
    return true;
  if (quota.granted < bytes && now_ns(CLOCK_MONOTONIC) >= quota.full_until_ns) {
    uint64_t used = size_of_results();
    uint64_t room = quota.limit - MIN(used, quota.limit);
    if (room >= bytes)
      quota.granted = MAX(bytes, room / PARTS_OF_THE_ROOM);
    else
      quota.full_until_ns = now_ns(CLOCK_MONOTONIC) + NS_PER_SECOND;
  }
  if (quota.granted < bytes) {
    errno = ERROR_MAX_TOTAL_SIZE;
    return false;
  }
  quota.granted -= bytes;
  return true;
}
