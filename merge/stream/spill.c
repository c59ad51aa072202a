#include "merge/stream/spill.h"

#include "base/os/files.h"

#include <errno.h>

enum {
  BYTES_IN_A_WRITE = 64 << 10,
  /* While few lists wait, each can have a larger window, and keep the details that its events
   * share.
   */
  LARGE_WINDOW = 32 << 10,
  MOST_DETAIL_BYTES_KEPT = 256 << 10,
};

/* The event's detail follows it, unless the details have stayed in memory. */
struct spilled_event {
  struct event_key key;
  struct event event;
};

static size_t stored_size(const struct spilled_list *spilled, const struct event *event) {
  return sizeof(struct spilled_event) + (spilled->details ? 0 : (event->detail_size + 7U) / 8 * 8);
}

static bool fail(struct spill_file *file, int error) {
  file->error = file->error ? file->error : error;
  return false;
}

static void claim_extent(struct spill_file *file, struct spilled_list *spilled, uint64_t bytes) {
  unsigned extent_class = 64 - (unsigned)__builtin_clzll(bytes);
  struct numbers *unused = &file->free_extents[extent_class];
  uint64_t extent = unused->count ? unused->items[--unused->count] : file->size;
  if (extent == file->size)
    file->size += UINT64_C(1) << extent_class;
  spilled->extent = spilled->next = extent;
  spilled->extent_class = extent_class;
}

static bool write_events(const struct spill_file *file, const struct event_list *list,
                         const struct spilled_list *spilled) {
  uint64_t offset = spilled->extent;
  ARRAY(char) bytes = {0};
  bool written = true;
  for (size_t at = 0; written && at < list->order.count; at++) {
    struct event_key key = list->order.items[at];
    const struct event *event = &list->events.items[key.index];
    size_t size = stored_size(spilled, event);
    bytes.items = array_reserve(bytes.items, &bytes.capacity, bytes.count + size, 1);
    struct spilled_event *stored = (void *)(bytes.items + bytes.count);
    *stored = (struct spilled_event){key, *event};
    if (size > sizeof *stored)
      memcpy(stored + 1, event->detail, size - sizeof *stored);
    bytes.count += size;
    if (bytes.count >= BYTES_IN_A_WRITE || at + 1 == list->order.count) {
      written = os_write_at(file->descriptor, bytes.items, bytes.count, offset);
      offset += bytes.count;
      bytes.count = 0;
    }
  }
  free(bytes.items);
  return written;
}

static struct spilled_list share_out_memory(const struct spill_file *file,
                                            const struct event_list *list) {
  size_t room = SPILL_MOST_BYTES_IN_MEMORY - file->bytes_in_memory;
  size_t detail_bytes = list->details.capacity * sizeof *list->details.items;
  if (room < LARGE_WINDOW)
    return (struct spilled_list){.window_size = SPILL_WINDOW};
  if (detail_bytes > MIN(room - LARGE_WINDOW, MOST_DETAIL_BYTES_KEPT))
    return (struct spilled_list){.window_size = LARGE_WINDOW, .bytes_in_memory = LARGE_WINDOW};
  return (struct spilled_list){.window_size = LARGE_WINDOW,
                               .details = list->details.items,
                               .bytes_in_memory = LARGE_WINDOW + detail_bytes};
}

bool spill_write(struct spill_file *file, struct event_list *list, struct spilled_list *spilled) {
  if (file->error)
    return false;
  if (!file->is_open) {
    file->descriptor = os_open_scratch(file->directory);
    if (file->descriptor < 0)
      return fail(file, errno);
    file->is_open = true;
  }
  *spilled = share_out_memory(file, list);
  uint64_t bytes = 0;
  FOR_EACH (key, list->order)
    bytes += stored_size(spilled, &list->events.items[key->index]);
  claim_extent(file, spilled, bytes);
  if (!write_events(file, list, spilled))
    return fail(file, errno);
  file->bytes_in_memory += spilled->bytes_in_memory;
  if (spilled->details)
    list->details = (struct numbers){0};
  return true;
}

/* Returns the next `size` bytes, after moving the window if it does not hold them. */
static void *peek(struct spill_file *file, struct spilled_list *spilled, size_t size) {
  if (spilled->next + size > spilled->window_offset + spilled->window.count) {
    size_t wanted = MAX(size, spilled->window_size);
    spilled->window.items =
        array_reserve(spilled->window.items, &spilled->window.capacity, wanted, 1);
    int64_t got = os_read_at(file->descriptor, spilled->window.items, wanted, spilled->next);
    if (got < (int64_t)size) {
      fail(file, got < 0 ? errno : EIO);
      file->lost_events = true;
      return NULL;
    }
    spilled->window_offset = spilled->next;
    spilled->window.count = (size_t)got;
  }
  return spilled->window.items + (spilled->next - spilled->window_offset);
}

struct event *spill_next(struct spill_file *file, struct spilled_list *spilled,
                         struct event_key *key) {
  struct spilled_event *stored = peek(file, spilled, sizeof *stored);
  stored = stored ? peek(file, spilled, stored_size(spilled, &stored->event)) : NULL;
  if (!stored)
    return NULL;
  spilled->next += stored_size(spilled, &stored->event);
  if (!spilled->details && stored->event.detail_size)
    stored->event.detail = stored + 1;
  *key = stored->key;
  return &stored->event;
}

void spill_release(struct spill_file *file, struct spilled_list *spilled) {
  APPEND(file->free_extents[spilled->extent_class], spilled->extent);
  file->bytes_in_memory -= spilled->bytes_in_memory;
  free(spilled->window.items);
  free(spilled->details);
}

void spill_close(struct spill_file *file) {
  if (file->is_open)
    os_close(file->descriptor);
  for (size_t at = 0; at < EXTENT_CLASSES; at++)
    free(file->free_extents[at].items);
}
