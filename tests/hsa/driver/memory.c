/* Buffers: parts of the device file, or pages that the host has locked. */
#include "tests/hsa/driver/driver.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>

/* Offsets are never used again, and only pages that are touched take room. */
#define FILE_BYTES (1ULL << 44)

struct buffer {
  uint64_t size;
  uint64_t offset;  /* in the file; 0 for the host's pages */
  char *bytes;      /* the GPU's view, which works where the host may not look */
  uint64_t address; /* 0 unless it was given to map_addresses */
  unsigned node;    /* whose memory it uses up */
  unsigned holders;
};

static int device_file = -1;
static uint64_t next_offset = BUFFERS_OFFSET;
static uint64_t used_bytes[1 + MOST_GPUS];

static void create_file(void) {
  device_file = memfd_create("stand-in GPU", MFD_CLOEXEC);
  if (device_file < 0 || ftruncate(device_file, FILE_BYTES) != 0)
    give_up("cannot make the device's file: %s", strerror(errno));
}

int open_device(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, create_file);
  return fcntl(device_file, F_DUPFD_CLOEXEC, 0);
}

void *map_device(uint64_t offset, uint64_t size) {
  void *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, device_file, (off_t)offset);
  if (bytes == MAP_FAILED || offset + size > FILE_BYTES)
    give_up("cannot map %lu bytes of the device's file", size);
  return bytes;
}

static bool take_room(unsigned node, uint64_t size) {
  uint64_t used = LOAD_RELAXED(used_bytes[node]);
  do {
    if (size > GPU_MEMORY_BYTES - used)
      return false;
  } while (!__atomic_compare_exchange_n(&used_bytes[node], &used, used + size, true,
                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED));
  return true;
}

int allocate_memory(struct kfd_ioctl_alloc_memory_of_gpu_args *request) {
  unsigned node = node_of(request->gpu_id);
  uint64_t size = (request->size + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
  bool on_gpu = request->flags & KFD_IOC_ALLOC_MEM_FLAGS_VRAM;
  if (!node || !size)
    return EINVAL;
  if (on_gpu && !take_room(node, size))
    return ENOMEM;
  struct buffer *buffer = malloc(sizeof *buffer);
  *buffer = (struct buffer){.size = size, .node = on_gpu ? node : 0, .holders = 1};
  if (request->flags & KFD_IOC_ALLOC_MEM_FLAGS_USERPTR) {
    buffer->bytes = at_address(request->mmap_offset);
  } else {
    buffer->offset = request->mmap_offset = FETCH_ADD(next_offset, size);
    buffer->bytes = map_device(buffer->offset, size);
  }
  if (request->va_addr && at_address(request->va_addr) != buffer->bytes) {
    buffer->address = request->va_addr;
    map_addresses(buffer->address, size, buffer->bytes);
  }
  request->handle = (uintptr_t)buffer;
  return 0;
}

int free_memory(const struct kfd_ioctl_free_memory_of_gpu_args *request) {
  struct buffer *buffer = at_address(request->handle);
  if (!buffer)
    return EINVAL;
  if (buffer->address)
    unmap_addresses(buffer->address);
  release_buffer(buffer);
  return 0;
}

int available_memory(struct kfd_ioctl_get_available_memory_args *request) {
  unsigned node = node_of(request->gpu_id);
  request->available = GPU_MEMORY_BYTES - LOAD_RELAXED(used_bytes[node]);
  return node ? 0 : EINVAL;
}

void hold_buffer(struct buffer *buffer) {
  FETCH_ADD(buffer->holders, 1);
}

void release_buffer(struct buffer *buffer) {
  if (__atomic_sub_fetch(&buffer->holders, 1, __ATOMIC_ACQ_REL))
    return;
  if (buffer->offset) {
    munmap(buffer->bytes, buffer->size);
    fallocate(device_file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)buffer->offset,
              (off_t)buffer->size);
  }
  if (buffer->node)
    FETCH_ADD(used_bytes[buffer->node], -buffer->size);
  free(buffer);
}

uint64_t buffer_offset(const struct buffer *buffer) {
  return buffer->offset;
}

char *buffer_bytes(const struct buffer *buffer) {
  return buffer->bytes;
}
