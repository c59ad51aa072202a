/* The SDMA commands that the runtime uses. */
#include "tests/hsa/driver/driver.h"

enum { NOP = 0, COPY = 1, FENCE = 5, TRAP = 6, POLL = 8, ATOMIC_ADD = 10, FILL = 11 };
enum { TIMESTAMP = 13, CACHE_CONTROL = 17 };
enum { LINEAR = 0, RECTANGLE = 4, COUNT_MASK = 0x3fffffff };

static uint64_t wide(const uint32_t *words) {
  return words[0] | (uint64_t)words[1] << 32;
}

static uint64_t bits(uint32_t word, unsigned first, unsigned count) {
  return word >> first & ((1U << count) - 1);
}

static void poll_memory(const struct ring *ring, const uint32_t *words) {
  bool in_memory = words[0] >> 31;
  if (!in_memory)
    return;
  const uint32_t *place = as_gpu_sees(wide(words + 1));
  for (uint64_t since = 0;
       (LOAD_ACQUIRE(*place) & words[4]) != words[3] && keep_waiting(ring, &since);)
    continue;
}

struct surface {
  uint64_t corner;
  uint64_t row_bytes;
  uint64_t slice_bytes;
};

/* Lengths are in elements, less one. The runtime puts offsets in y and z into the address. */
static struct surface read_surface(const uint32_t *words, uint64_t element) {
  uint64_t pitch = gfx_version() >= GFX12 ? bits(words[3], 16, 16) : bits(words[3], 13, 19);
  return (struct surface){.corner = wide(words) + bits(words[2], 0, 16) * element,
                          .row_bytes = (pitch + 1) * element,
                          .slice_bytes = (words[4] + 1ULL) * element};
}

static uint64_t copy_rectangle(const uint32_t *words) {
  uint64_t element = 1ULL << bits(words[0], 29, 3);
  struct surface from = read_surface(words + 1, element);
  struct surface to = read_surface(words + 6, element);
  uint64_t width = (bits(words[11], 0, 16) + 1) * element;
  uint64_t rows = bits(words[11], 16, 16) + 1;
  uint64_t slices = bits(words[12], 0, 14) + 1;
  for (uint64_t z = 0; z < slices; z++)
    for (uint64_t y = 0; y < rows; y++)
      copy_on_gpu(to.corner + z * to.slice_bytes + y * to.row_bytes,
                  from.corner + z * from.slice_bytes + y * from.row_bytes, width);
  return width * rows * slices;
}

static uint64_t copy_linear(const uint32_t *words) {
  uint64_t size = (words[1] & COUNT_MASK) + 1ULL;
  copy_on_gpu(wide(words + 5), wide(words + 3), size);
  return size;
}

static size_t copy(const struct ring *ring, const uint32_t *words) {
  uint64_t kind = bits(words[0], 8, 8);
  if (kind != LINEAR && kind != RECTANGLE)
    give_up("unknown SDMA copy %#x on queue %u", words[0], ring->number);
  /* Even the smallest copy takes time. */
  usleep(1);
  log_line(ring->number, "copy %lu", kind == LINEAR ? copy_linear(words) : copy_rectangle(words));
  return kind == LINEAR ? 7 : 13;
}

static void fill(const struct ring *ring, const uint32_t *words) {
  for (uint64_t at = 0; at <= (words[4] & COUNT_MASK); at += sizeof *words)
    *(uint32_t *)as_gpu_sees(wide(words + 1) + at) = words[3];
  log_line(ring->number, "other");
}

/* Returns the command's length in words. */
static size_t execute(const struct ring *ring, const uint32_t *words) {
  switch (words[0] & 0xff) {
  case NOP:
    return 1 + bits(words[0], 16, 14);
  case COPY:
    return copy(ring, words);
  case FENCE:
    STORE_RELEASE(*(uint32_t *)as_gpu_sees(wide(words + 1)), words[3]);
    return 4;
  case TRAP:
    set_event(words[1]);
    return 2;
  case POLL:
    poll_memory(ring, words);
    return 6;
  case ATOMIC_ADD:
    __atomic_fetch_add((uint64_t *)as_gpu_sees(wide(words + 1)), wide(words + 3), __ATOMIC_ACQ_REL);
    return 8;
  case FILL:
    fill(ring, words);
    return 5;
  case TIMESTAMP:
    *(uint64_t *)as_gpu_sees(wide(words + 1)) = gpu_ticks();
    return 3;
  case CACHE_CONTROL:
    return 5;
  default:
    give_up("unknown SDMA command %#x on queue %u", words[0], ring->number);
  }
}

void *run_copy_engine(void *context) {
  const struct ring *ring = context;
  for (uint64_t read = 0, since = 0; !LOAD_ACQUIRE(ring->stopping);) {
    if (read >= LOAD_ACQUIRE(*ring->doorbell)) {
      keep_waiting(ring, &since);
      continue;
    }
    read += sizeof(uint32_t) * execute(ring, (uint32_t *)(ring->bytes + read % ring->size));
    STORE_RELEASE(*ring->read, read);
    since = 0;
  }
  return NULL;
}
