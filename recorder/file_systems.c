#include "recorder/file_systems.h"

#include "base/macros.h"

#include <stddef.h>
#include <stdint.h>
#include <sys/vfs.h>

/* By statfs's magic number. ZFS is local, but does not keep the space that was reserved. */
static const struct {
  uint32_t magic;
  const char *name;
} unfit[] = {
    {0x6969, "NFS"},        {0x517b, "SMB"},        {0xff534d42, "CIFS"},     {0xfe534d42, "SMB2"},
    {0x0bd00bd0, "Lustre"}, {0x47504653, "GPFS"},   {0x19830326, "BeeGFS"},   {0x00c36400, "Ceph"},
    {0xaad7aaea, "PanFS"},  {0x18031977, "WekaFS"}, {0x20030528, "OrangeFS"}, {0x5346414f, "AFS"},
    {0x6b414653, "AFS"},    {0x01161970, "GFS2"},   {0x7461636f, "OCFS2"},    {0x01021997, "9P"},
    {0x65735546, "FUSE"},   {0x2fc12fc1, "ZFS"},
};

const char *file_system_unfit_for_mappings(int directory) {
  struct statfs mount;
  if (fstatfs(directory, &mount) != 0)
    return NULL;
  for (size_t at = 0; at < COUNT_OF(unfit); at++)
    if ((uint32_t)mount.f_type == unfit[at].magic)
      return unfit[at].name;
  return NULL;
}
