/* libdrm's functions, which the runtime uses for a GPU's name and for virtual memory. */
#include "tests/hsa/driver/driver.h"

#include <sys/mman.h>

#pragma GCC visibility push(default)
#include <amdgpu.h>
#include <amdgpu_drm.h>
#include <xf86drm.h>
#pragma GCC visibility pop

/* The functions are libdrm's, and ignore much of what they are given. */
#pragma GCC diagnostic ignored "-Wunused-parameter"

struct amdgpu_device {
  int file;
};

int drmOpenRender(int minor) {
  return open_device();
}

int drmClose(int fd) {
  return close(fd);
}

int amdgpu_device_initialize(int fd, uint32_t *major_version, uint32_t *minor_version,
                             amdgpu_device_handle *device_handle) {
  *major_version = 3;
  *minor_version = 57;
  *device_handle = malloc(sizeof **device_handle);
  (*device_handle)->file = open_device();
  return 0;
}

int amdgpu_device_deinitialize(amdgpu_device_handle device_handle) {
  close(device_handle->file);
  free(device_handle);
  return 0;
}

int amdgpu_device_get_fd(amdgpu_device_handle device_handle) {
  return device_handle->file;
}

const char *amdgpu_get_marketing_name(amdgpu_device_handle dev) {
  return "Stand-in GPU";
}

int amdgpu_query_gpu_info(amdgpu_device_handle dev, struct amdgpu_gpu_info *info) {
  *info = (struct amdgpu_gpu_info){.family_id = AMDGPU_FAMILY_AI,
                                   .gpu_counter_freq = NS_PER_MS / NS_PER_TICK};
  return 0;
}

/* An exported buffer is a file that holds its handle, so it means nothing to another process. */
int export_buffer(void *request) {
  struct {
    uint64_t handle;
    uint32_t flags;
    int file;
  } *export = request;
  export->file = memfd_create("stand-in buffer", MFD_CLOEXEC);
  return write(export->file, &export->handle, sizeof export->handle) > 0 ? 0 : EMFILE;
}

int amdgpu_bo_import(amdgpu_device_handle dev, enum amdgpu_bo_handle_type type,
                     uint32_t shared_handle, struct amdgpu_bo_import_result *output) {
  uint64_t handle = 0;
  if (pread((int)shared_handle, &handle, sizeof handle, 0) != sizeof handle)
    return -EINVAL;
  hold_buffer(at_address(handle));
  *output = (struct amdgpu_bo_import_result){.buf_handle = at_address(handle)};
  return 0;
}

int amdgpu_bo_free(amdgpu_bo_handle buf_handle) {
  release_buffer((struct buffer *)buf_handle);
  return 0;
}

int amdgpu_bo_va_op(amdgpu_bo_handle bo, uint64_t offset, uint64_t size, uint64_t addr,
                    uint64_t flags, uint32_t ops) {
  if (ops == AMDGPU_VA_OP_UNMAP)
    return unmap_addresses(addr) ? 0 : -ENOENT;
  if (ops != AMDGPU_VA_OP_MAP)
    return -EINVAL;
  map_addresses(addr, size, buffer_bytes((struct buffer *)bo) + offset);
  return 0;
}

/* The runtime wants this number only to ask for the buffer's offset, so it is the page's number. */
int amdgpu_bo_export(amdgpu_bo_handle buf_handle, enum amdgpu_bo_handle_type type,
                     uint32_t *shared_handle) {
  *shared_handle = (uint32_t)(buffer_offset((struct buffer *)buf_handle) / PAGE_BYTES);
  return type == amdgpu_bo_handle_type_kms ? 0 : -EINVAL;
}

int drmCommandWriteRead(int fd, unsigned long drmCommandIndex, void *data, unsigned long size) {
  if (drmCommandIndex != DRM_AMDGPU_GEM_MMAP)
    return -EINVAL;
  union drm_amdgpu_gem_mmap *request = data;
  request->out.addr_ptr = (uint64_t)request->in.handle * PAGE_BYTES;
  return 0;
}
