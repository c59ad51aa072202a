#include "report/export/sorter.h"

#include "support/text.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>
#include <zstd.h>

/* Merging holds a block of each run, so a thousand runs cost about as much as filling one. */
enum { RUN_BYTES = 32 << 20, BLOCK_BYTES = 32 << 10, FASTEST_COMPRESSION = 1 };

struct item {
  struct sort_key key;
  size_t size; /* with this header */
};

struct block_header {
  size_t stored;
  size_t size;
};

struct run {
  off_t next_block;
  off_t end;
  struct text block;
  size_t at;
};

struct sorter {
  const char *directory;
  int descriptor;
  int error;
  off_t file_size;
  struct text unsorted;
  ARRAY(const struct item *) sorted;
  size_t delivered;
  bool reading;
  struct text block;
  struct text stored;
  ARRAY(struct run) runs;
  ARRAY(struct run *) heap;
  ZSTD_CCtx *compressor;
  ZSTD_DCtx *decompressor;
};

struct sorter *sorter_create(const char *directory) {
  struct sorter *sorter = NEW(struct sorter);
  *sorter = (struct sorter){.directory = directory, .descriptor = -1};
  return sorter;
}

void sorter_destroy(struct sorter *sorter) {
  if (sorter->descriptor >= 0)
    close(sorter->descriptor);
  FOR_EACH (run, sorter->runs)
    free(run->block.bytes);
  ZSTD_freeCCtx(sorter->compressor);
  ZSTD_freeDCtx(sorter->decompressor);
  free(sorter->runs.items);
  free(sorter->heap.items);
  free(sorter->sorted.items);
  free(sorter->unsorted.bytes);
  free(sorter->block.bytes);
  free(sorter->stored.bytes);
  free(sorter);
}

int sorter_error(const struct sorter *sorter) {
  return sorter->error;
}

static char *reserve(struct text *buffer, size_t size) {
  return buffer->bytes = array_reserve(buffer->bytes, &buffer->capacity, size, 1);
}

static const struct item *item_at(const struct text *buffer, size_t offset) {
  return (const void *)(buffer->bytes + offset);
}

static int compare_keys(const struct sort_key *a, const struct sort_key *b) {
  return a->time != b->time ? COMPARE(a->time, b->time) : COMPARE(a->rank, b->rank);
}

static int compare_items(const void *left, const void *right) {
  const struct item *a = *(const struct item *const *)left;
  const struct item *b = *(const struct item *const *)right;
  int order = compare_keys(&a->key, &b->key);
  return order ? order : COMPARE(a, b);
}

static void sort_in_memory(struct sorter *sorter) {
  sorter->sorted.count = 0;
  for (size_t at = 0; at < sorter->unsorted.length; at += item_at(&sorter->unsorted, at)->size)
    APPEND(sorter->sorted, item_at(&sorter->unsorted, at));
  SORT(sorter->sorted, compare_items);
}

static void open_file(struct sorter *sorter) {
  OWNED char *path = format_text("%s/.gputap-XXXXXX", sorter->directory);
  sorter->descriptor = mkstemp(path);
  if (sorter->descriptor < 0 || unlink(path) != 0)
    sorter->error = errno;
  sorter->compressor = must(ZSTD_createCCtx());
  sorter->decompressor = must(ZSTD_createDCtx());
}

static void write_block(struct sorter *sorter) {
  struct block_header header = {ZSTD_compressBound(sorter->block.length), sorter->block.length};
  char *bytes = reserve(&sorter->stored, sizeof header + header.stored);
  header.stored = ZSTD_compressCCtx(sorter->compressor, bytes + sizeof header, header.stored,
                                    sorter->block.bytes, header.size, FASTEST_COMPRESSION);
  must(ZSTD_isError(header.stored) ? NULL : bytes);
  memcpy(bytes, &header, sizeof header);
  for (size_t done = 0; done < sizeof header + header.stored && !sorter->error;) {
    ssize_t written = TEMP_FAILURE_RETRY(
        write(sorter->descriptor, bytes + done, sizeof header + header.stored - done));
    sorter->error = written < 0 ? errno : 0;
    done += (size_t)written;
  }
  sorter->file_size += (off_t)(sizeof header + header.stored);
  sorter->block.length = 0;
}

static void spill(struct sorter *sorter) {
  if (!sorter->runs.count)
    open_file(sorter);
  off_t start = sorter->file_size;
  if (!sorter->error)
    sort_in_memory(sorter);
  FOR_EACH (item, sorter->sorted) {
    if (sorter->block.length && sorter->block.length + (*item)->size >= BLOCK_BYTES)
      write_block(sorter);
    text_add_bytes(&sorter->block, (const char *)*item, (*item)->size);
  }
  write_block(sorter);
  APPEND(sorter->runs, (struct run){.next_block = start, .end = sorter->file_size});
  sorter->unsorted.length = sorter->sorted.count = 0;
}

void *sorter_add(struct sorter *sorter, struct sort_key key, size_t size) {
  struct item item = {key, sizeof item + size + -size % sizeof(uint64_t)};
  if (sorter->unsorted.length && sorter->unsorted.length + item.size > RUN_BYTES)
    spill(sorter);
  size_t at = sorter->unsorted.length;
  char *bytes = reserve(&sorter->unsorted, sorter->unsorted.length += item.size) + at;
  memset(bytes + item.size - sizeof(uint64_t), 0, sizeof(uint64_t));
  return mempcpy(bytes, &item, sizeof item);
}

static bool read_at(struct sorter *sorter, void *bytes, size_t size, off_t *offset) {
  ssize_t got = TEMP_FAILURE_RETRY(pread(sorter->descriptor, bytes, size, *offset));
  if (got != (ssize_t)size)
    sorter->error = got < 0 ? errno : EIO;
  *offset += (off_t)size;
  return !sorter->error;
}

/* False once the run is used up. */
static bool refill(struct sorter *sorter, struct run *run) {
  struct block_header header;
  if (run->at < run->block.length)
    return true;
  if (run->next_block == run->end || !read_at(sorter, &header, sizeof header, &run->next_block) ||
      !read_at(sorter, reserve(&sorter->stored, header.stored), header.stored, &run->next_block))
    return false;
  run->at = 0;
  run->block.length =
      ZSTD_decompressDCtx(sorter->decompressor, reserve(&run->block, MAX(header.size, BLOCK_BYTES)),
                          header.size, sorter->stored.bytes, header.stored);
  sorter->error = run->block.length == header.size ? 0 : EIO;
  return !sorter->error;
}

static bool comes_before(const struct run *a, const struct run *b) {
  int order = compare_keys(&item_at(&a->block, a->at)->key, &item_at(&b->block, b->at)->key);
  return order ? order < 0 : a < b;
}

static void sift_down(struct sorter *sorter, size_t at) {
  struct run **heap = sorter->heap.items;
  for (size_t child; (child = 2 * at + 1) < sorter->heap.count; at = child) {
    child += child + 1 < sorter->heap.count && comes_before(heap[child + 1], heap[child]);
    if (!comes_before(heap[child], heap[at]))
      return;
    struct run *parent = heap[at];
    heap[at] = heap[child];
    heap[child] = parent;
  }
}

static const struct item *next_merged(struct sorter *sorter, bool first) {
  if (first) {
    spill(sorter);
    free(text_take(&sorter->unsorted));
    FOR_EACH (run, sorter->runs)
      if (!sorter->error && refill(sorter, run))
        APPEND(sorter->heap, run);
    for (size_t at = sorter->heap.count / 2; at-- > 0;)
      sift_down(sorter, at);
  } else if (sorter->heap.count) {
    struct run *run = sorter->heap.items[0];
    run->at += item_at(&run->block, run->at)->size;
    if (!refill(sorter, run))
      sorter->heap.items[0] = sorter->heap.items[--sorter->heap.count];
    sift_down(sorter, 0);
  }
  if (!sorter->heap.count || sorter->error)
    return NULL;
  return item_at(&sorter->heap.items[0]->block, sorter->heap.items[0]->at);
}

const void *sorter_next(struct sorter *sorter, struct sort_key *key) {
  const struct item *item = NULL;
  if (!sorter->reading && !sorter->runs.count)
    sort_in_memory(sorter);
  if (sorter->runs.count)
    item = next_merged(sorter, !sorter->reading);
  else if (sorter->delivered < sorter->sorted.count)
    item = sorter->sorted.items[sorter->delivered++];
  sorter->reading = true;
  if (!item)
    return NULL;
  *key = item->key;
  return item + 1;
}
