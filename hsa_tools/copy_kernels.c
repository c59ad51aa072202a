/* The arguments have changed between releases, and nothing says which layout is in use. But each
 * layout holds some value twice, so one is believed only if those agree. */
#include "hsa_tools/copy_kernels.h"

#include "base/files.h"
#include "base/macros.h"

#include <string.h>

#define PREFIX "__amd_rocclr_"

enum { OLD_GROUP_SIZE = 256, WIDEST_ELEMENT = 16 };

static const struct copy_extent unknown = {.bytes = GTAP_UNKNOWN};

enum copy_kernel copy_kernel_named(const char *name) {
  static const struct {
    const char *name;
    enum copy_kernel kernel;
  } known[] = {
      {"copyBuffer", COPY_KERNEL_LINEAR},          {"copyBufferAligned", COPY_KERNEL_ALIGNED},
      {"copyBufferRect", COPY_KERNEL_RECTANGLE},   {"copyBufferRectAligned", COPY_KERNEL_RECTANGLE},
      {"copyBufferToImage", COPY_KERNEL_TO_IMAGE}, {"copyImageToBuffer", COPY_KERNEL_FROM_IMAGE},
      {"copyImage", COPY_KERNEL_IMAGES},           {"copyImage1DA", COPY_KERNEL_IMAGES},
      {"fillBufferAligned", FILL_KERNEL_LINEAR},   {"fillBufferAligned2D", FILL_KERNEL_RECTANGLE},
  };
  if (!name || !starts_with(name, PREFIX))
    return NO_COPY_KERNEL;
  name += strlen(PREFIX);
  for (size_t at = 0; at < COUNT_OF(known); at++)
    if (strcmp(name, known[at].name) == 0)
      return known[at].kernel;
  if (starts_with(name, "fill"))
    return FILL_KERNEL_UNKNOWN;
  return starts_with(name, "copy") ? COPY_KERNEL_UNKNOWN : RUNTIME_KERNEL;
}

enum gtap_command_kind copy_kernel_kind(enum copy_kernel kernel) {
  if (kernel == NO_COPY_KERNEL)
    return GTAP_KIND_KERNEL;
  if (kernel == RUNTIME_KERNEL)
    return GTAP_KIND_OTHER;
  return kernel >= FILL_KERNEL_LINEAR ? GTAP_KIND_FILL : GTAP_KIND_COPY;
}

static uint32_t low(uint64_t word) {
  return (uint32_t)word;
}

static uint32_t high(uint64_t word) {
  return (uint32_t)(word >> 32);
}

static bool is_element_size(uint64_t bytes) {
  return bytes && bytes <= WIDEST_ELEMENT && !(bytes & (bytes - 1));
}

/* Up to ROCm 6.0 there is an item for each element, in whole groups. */
static bool covers(uint64_t items, uint64_t elements) {
  return items >= elements && items - elements < OLD_GROUP_SIZE;
}

static struct copy_extent linear_copy(const uint64_t *words, uint64_t items) {
  /* From 6.2: source, target, size, remainder and element size, end. */
  if (is_element_size(high(words[3])) && words[4] == words[1] + words[2] - low(words[3]))
    return (struct copy_extent){words[0], words[1], words[2]};
  /* 6.1 has two offsets before the size. */
  if (is_element_size(high(words[5])) && words[6] == words[1] + words[3] + words[4] - low(words[5]))
    return (struct copy_extent){words[0], words[1], words[4]};
  /* Before that: two offsets, a count of items that move four bytes, and what the last one moves.
   */
  if (words[4] && covers(items, words[4]) && low(words[5]) < sizeof(uint32_t))
    return (struct copy_extent){words[0], words[1],
                                (words[4] - 1) * sizeof(uint32_t) + low(words[5])};
  return unknown;
}

/* Source, target, two offsets, a count of elements, and their size. */
static struct copy_extent aligned_copy(const uint64_t *words, uint64_t items) {
  if (!covers(items, words[4]) || !is_element_size(low(words[5])))
    return unknown;
  return (struct copy_extent){words[0], words[1], words[4] * low(words[5])};
}

/* Source and target, and three vectors. The last has the sides and the size of an element. */
static struct copy_extent rectangle_copy(const uint64_t *words, uint64_t items) {
  const uint64_t *size = &words[12];
  if (!covers(items, size[0]) || !is_element_size(size[3]))
    return unknown;
  return (struct copy_extent){words[0], words[1], size[0] * size[1] * size[2] * size[3]};
}

/* The sides in pixels are 32 bits each. The format has the channels, and the size of one. */
static uint64_t image_bytes(const uint64_t *sides, uint64_t format, uint64_t items) {
  uint64_t pixel = (uint64_t)low(format) * high(format);
  if (!covers(items, low(sides[0])) || !is_element_size(pixel))
    return GTAP_UNKNOWN;
  return pixel * low(sides[0]) * high(sides[0]) * low(sides[1]);
}

/* Older fills have a pointer for each size of element, and set only one. Returns its place. */
static size_t only_pointer(const uint64_t *words, size_t count) {
  size_t found = count;
  for (size_t at = 0; at < count; at++) {
    if (words[at] && found < count)
      return count;
    found = words[at] ? at : found;
  }
  return found;
}

static uint64_t linear_fill(const uint64_t *words, uint64_t items) {
  /* From 6.2: target, pattern, its elements and their size, end, and the grid's stride. */
  if (words[0] && words[1] && is_element_size(high(words[2])) && words[3] >= words[0] &&
      low(words[4]) == low(items * low(words[2])))
    return words[3] - words[0];
  /* 6.1: five pointers, pattern, its elements, offset, end, stride. */
  size_t width = only_pointer(words, 5);
  if (width < 5 && low(words[9]) == low(items * low(words[6])) && words[8] >= words[width])
    return words[8] - words[width] - (words[7] << width);
  /* Before that: four pointers, pattern, its elements, offset, and the count of patterns. */
  width = only_pointer(words, 4);
  if (width < 4 && words[4] && covers(items, words[7]))
    return words[7] * low(words[5]) << width;
  return GTAP_UNKNOWN;
}

/* Four pointers, pattern, its elements, offset, and then width in bytes and height. */
static uint64_t rectangle_fill(const uint64_t *words, uint64_t items) {
  size_t width = only_pointer(words, 4);
  uint64_t pattern = (uint64_t)low(words[5]) << width;
  return width < 4 && pattern && covers(items, words[7] / pattern) ? words[7] * words[8]
                                                                   : GTAP_UNKNOWN;
}

struct copy_extent copy_kernel_extent(enum copy_kernel kernel,
                                      const uint64_t words[COPY_ARGUMENT_WORDS], uint64_t items) {
  switch (kernel) {
  case COPY_KERNEL_LINEAR:
    return linear_copy(words, items);
  case COPY_KERNEL_ALIGNED:
    return aligned_copy(words, items);
  case COPY_KERNEL_RECTANGLE:
    return rectangle_copy(words, items);
  case COPY_KERNEL_TO_IMAGE:
    return (struct copy_extent){words[0], 0, image_bytes(&words[10], words[12], items)};
  case COPY_KERNEL_FROM_IMAGE:
    return (struct copy_extent){0, words[1], image_bytes(&words[12], words[14], items)};
  case FILL_KERNEL_LINEAR:
    return (struct copy_extent){.bytes = linear_fill(words, items)};
  case FILL_KERNEL_RECTANGLE:
    return (struct copy_extent){.bytes = rectangle_fill(words, items)};
  default:
    return unknown;
  }
}
