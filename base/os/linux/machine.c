#include "base/os/machine.h"

#include "base/checksum.h"
#include "base/files.h"
#include "base/map.h"
#include "base/os/clocks.h"
#include "base/os/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

void os_host_name(char *name, size_t size) {
  memset(name, 0, size);
  gethostname(name, size - 1);
}

void os_version(char *text, size_t size) {
  struct utsname system = {0};
  uname(&system);
  snprintf(text, size, "%s %s", system.sysname, system.release);
}

void os_boot_id(uint8_t id[16]) {
  memset(id, 0, 16);
  char *text = read_file("/proc/sys/kernel/random/boot_id", 64, NULL);
  const char *at = text;
  for (size_t byte = 0; at && byte < 16 && at[0] && at[1]; byte++) {
    id[byte] = (uint8_t)strtoul((char[]){at[0], at[1], '\0'}, NULL, 16);
    at += at[2] == '-' ? 3 : 2;
  }
  free(text);
}

uint64_t os_pid_namespace(void) {
  struct file_status status;
  return os_path_status("/proc/self/ns/pid", &status) ? status.id.inode : 0;
}

void os_random(uint8_t bytes[16]) {
  enum { WITHOUT_BLOCKING = 1 };
  if (syscall(SYS_getrandom, bytes, 16, WITHOUT_BLOCKING) == 16)
    return;
  /* The kernel's bytes for this process also seed its stack protector: hash them, never copy. */
  uint64_t words[2] = {os_wall_ns(), (uint64_t)getpid()};
  const uint8_t *seed = (const uint8_t *)getauxval(AT_RANDOM); // NOLINT(performance-no-int-to-ptr)
  uint64_t secret = seed ? crc32c(0, seed, 16) : 0;
  words[0] = map_hash(secret, words, sizeof words);
  words[1] = map_hash(os_raw_ns(), words, sizeof words);
  memcpy(bytes, words, sizeof words);
}
