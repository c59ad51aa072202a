/* A stand-in for the amdgpu kernel driver and its GPUs, preloaded beneath the real HSA runtime.
 * Copies by SDMA move data. Kernels take the time that they are told to, and only one executes:
 * if the arguments are {0x5354414e44494e21, cell, value}, then *cell = *cell * 31 + value.
 *
 * STUB_GPUS        how many (default 1)
 * STUB_GFX         their architecture, such as 90a or 1201 (default 906)
 * STUB_KERNEL_US   a kernel takes this long (default 100), plus 10 ns per item along x
 * STUB_FAULT       "zero-times": every fifth kernel gets no stamps
 *                  "refuse-queue": the first queue of 128 slots is refused
 *                  "few-events": only 40 events can be made
 *                  "overtaken": the first kernel that may overlap others never finishes
 *                  "gated-counters": counters stay at zero
 *                  "lost-counts": every second reading of them writes nothing
 *                  "idle-cache": L2's counters stay at zero
 * STUB_TRUTH       a file that gets each kernel's start on the wall clock, and its duration
 * STUB_LOG         a file that gets a line for each thing done, before its signal fires: the
 *                  queue's number, then "dispatch GRID_X", "barrier", "barrier-value", "other",
 *                  "copy BYTES", "priority N" (0 to 15; 7 is normal) or "mask HEX".
 *                  A process numbers its queues from 0, the runtime's own among them. */
#pragma once

#include "base/environment.h"
#include "base/os/clocks.h"

#include <errno.h>
#include <linux/kfd_ioctl.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { NS_PER_TICK = 10, TICK_ORIGIN = 777, MOST_GPUS = 8, PAGE_BYTES = 4096 };

/* Node 0 is the CPU. Each other node is a GPU, whose id and render node are its number plus these.
 */
enum { GPU_ID_BASE = 7000, RENDER_MINOR_BASE = 127 };

#define GPU_MEMORY_BYTES (4ULL << 30)

static inline void *at_address(uint64_t address) {
  return (void *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr)
}

static inline uint64_t gpu_ticks(void) {
  return read_clock_ns(CLOCK_BOOTTIME) / NS_PER_TICK + TICK_ORIGIN;
}

/* settings.c */
unsigned setting(const char *name, const char *fallback);
bool fault(const char *name);
unsigned gpu_count(void);
/* In the kernel's notation: gfx90a is 90010, and gfx1201 is 120001. */
unsigned gfx_version(void);
enum { GFX9 = 90000, GFX90A = 90010, GFX10 = 100000, GFX12 = 120000 };
/* 0 if there is no such GPU. */
unsigned node_of(uint32_t gpu_id);

/* log.c */
void log_line(unsigned queue, const char *format, ...) PRINTF_LIKE(2);
void log_truth(uint64_t start_ns, uint64_t duration_ns);
_Noreturn void give_up(const char *format, ...) PRINTF_LIKE(1);

/* topology.c. `name` is relative to the topology's folder. False if there is no such file. */
bool write_topology_file(FILE *file, const char *name);

/* The functions below that take a request's arguments return 0 or an errno value. */

/* ioctl.c */
int answer_request(unsigned number, void *arguments);

/* memory.c. One sparse file stands for /dev/kfd, the render nodes and all that is mapped from them.
 */
enum { DOORBELLS_OFFSET = 0, EVENT_PAGE_OFFSET = 1 << 16, BUFFERS_OFFSET = 1 << 20 };
struct buffer;
int open_device(void);
void *map_device(uint64_t offset, uint64_t size);
int allocate_memory(struct kfd_ioctl_alloc_memory_of_gpu_args *request);
int free_memory(const struct kfd_ioctl_free_memory_of_gpu_args *request);
int available_memory(struct kfd_ioctl_get_available_memory_args *request);
void hold_buffer(struct buffer *buffer);
void release_buffer(struct buffer *buffer);
uint64_t buffer_offset(const struct buffer *buffer);
char *buffer_bytes(const struct buffer *buffer);

/* addresses.c. An address that was never mapped is the host's own, as with shared virtual memory.
 */
void map_addresses(uint64_t address, uint64_t size, char *bytes);
bool unmap_addresses(uint64_t address);
void *as_gpu_sees(uint64_t address);
void copy_on_gpu(uint64_t to, uint64_t from, uint64_t size);

/* drm.c */
int export_buffer(void *request);

/* managed.c */
int access_attributes(struct kfd_ioctl_svm_args *request);

/* events.c */
int create_event(struct kfd_ioctl_create_event_args *request);
int destroy_event(const struct kfd_ioctl_destroy_event_args *request);
int wait_for_events(struct kfd_ioctl_wait_events_args *request);
int set_event(uint32_t id);

/* queues.c */
int create_queue(struct kfd_ioctl_create_queue_args *request);
int update_queue(const struct kfd_ioctl_update_queue_args *request);
int mask_queue(const struct kfd_ioctl_set_cu_mask_args *request);
int destroy_queue(const struct kfd_ioctl_destroy_queue_args *request);

struct ring {
  char *bytes;
  size_t size;
  uint64_t *doorbell;
  uint64_t *read;
  unsigned node;
  unsigned number;
  bool suspended;
  bool stopping;
};

/* Sleeps between two looks at memory. `since` starts at 0 for each wait. False once the queue is
 * being destroyed. */
bool keep_waiting(const struct ring *ring, uint64_t *since);

/* compute.c and copy_engine.c */
void *run_compute_queue(void *ring);
void *run_copy_engine(void *ring);
