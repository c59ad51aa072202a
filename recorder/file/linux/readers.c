#include "recorder/file/readers.h"

#include "base/os/directories.h"

#include <fcntl.h>
#include <linux/capability.h>
#include <linux/posix_acl.h>
#include <linux/posix_acl_xattr.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>

/* The directories' modes are for places where anyone may create files. */
static const struct {
  mode_t file;
  mode_t directory;
} modes[] = {[READABLE_BY_USER] = {0600, 0700},
             [READABLE_BY_OWNER] = {0600, 0755},
             [READABLE_BY_GROUP] = {0640, 0750},
             [READABLE_BY_ALL] = {0644, 0755}};

int result_directory_open(const char *path, const struct settings *settings) {
  return os_open_trusted_directory(path,
                                   modes[settings->values[OPTION_READABLE_BY].number].directory);
}

/* Passes over the directories that this user made, up to the top of the file system. */
static uid_t owner_of(int directory) {
  struct stat inner;
  struct stat outer;
  if (fstat(directory, &inner) != 0)
    return geteuid();
  int parent = inner.st_uid == geteuid() ? openat(directory, "..", O_PATH | O_CLOEXEC) : -1;
  if (parent < 0)
    return inner.st_uid;
  bool goes_on =
      fstat(parent, &outer) == 0 && outer.st_dev == inner.st_dev && outer.st_ino != inner.st_ino;
  uid_t owner = goes_on ? owner_of(parent) : inner.st_uid;
  close(parent);
  return owner;
}

/* The writer has to rename and reopen the file afterwards. */
static bool can_use_others_files(void) {
  const uint32_t needed = 1U << CAP_DAC_OVERRIDE | 1U << CAP_FOWNER;
  struct __user_cap_header_struct request = {.version = _LINUX_CAPABILITY_VERSION_3};
  struct __user_cap_data_struct powers[_LINUX_CAPABILITY_U32S_3] = {0};
  return syscall(SYS_capget, &request, powers) == 0 && (powers[0].effective & needed) == needed;
}

static void let_read(int file, uid_t reader) {
  const uint32_t nobody = (uint32_t)ACL_UNDEFINED_ID;
  const struct {
    struct posix_acl_xattr_header header;
    struct posix_acl_xattr_entry entries[5];
  } list = {{POSIX_ACL_XATTR_VERSION},
            {{ACL_USER_OBJ, ACL_READ | ACL_WRITE, nobody},
             {ACL_USER, ACL_READ, reader},
             {ACL_GROUP_OBJ, 0, nobody},
             {ACL_MASK, ACL_READ, nobody},
             {ACL_OTHER, 0, nobody}}};
  fsetxattr(file, "system.posix_acl_access", &list, sizeof list, 0);
}

void readers_admit(int file, int directory, const struct settings *settings) {
  uint64_t readers = settings->values[OPTION_READABLE_BY].number;
  fchmod(file, modes[readers].file);
  uid_t owner = readers == READABLE_BY_OWNER ? owner_of(directory) : geteuid();
  if (owner != geteuid() && !(can_use_others_files() && fchown(file, owner, (gid_t)-1) == 0))
    let_read(file, owner);
}
