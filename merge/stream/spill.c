#include "merge/stream/spill.h"

#include "base/os/files.h"

#include <errno.h>

enum { BYTES_IN_A_WRITE = 64 << 10 };

/* The event's detail follows it. */
struct spilled_event {
  struct event_key key;
  struct event event;
};

static size_t stored_size(const struct event *event) {
  return sizeof(struct spilled_event) + (event->detail_size + 7U) / 8 * 8;
}

static bool fail(struct spill_file *file, int error) {
  file->error = file->error ? file->error : error;
  return false;
}

static struct spilled_list claim_extent(struct spill_file *file, uint64_t bytes) {
  unsigned extent_class = 64 - (unsigned)__builtin_clzll(bytes);
  struct numbers *unused = &file->free_extents[extent_class];
  uint64_t extent = unused->count ? unused->items[--unused->count] : file->size;
  if (extent == file->size)
    file->size += UINT64_C(1) << extent_class;
  return (struct spilled_list){.extent = extent, .extent_class = extent_class, .next = extent};
}

static bool write_events(const struct spill_file *file, const struct event_list *list,
                         uint64_t offset) {
  ARRAY(char) bytes = {0};
  bool written = true;
  for (size_t at = 0; written && at < list->order.count; at++) {
    struct event_key key = list->order.items[at];
    const struct event *event = &list->events.items[key.index];
    size_t size = stored_size(event);
    bytes.items = array_reserve(bytes.items, &bytes.capacity, bytes.count + size, 1);
    struct spilled_event *stored = (void *)(bytes.items + bytes.count);
    *stored = (struct spilled_event){key, *event};
    if (event->detail)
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

bool spill_write(struct spill_file *file, const struct event_list *list,
                 struct spilled_list *spilled) {
  if (file->error)
    return false;
  if (!file->is_open) {
    file->descriptor = os_open_scratch(file->directory);
    if (file->descriptor < 0)
      return fail(file, errno);
    file->is_open = true;
  }
  uint64_t bytes = 0;
  FOR_EACH (key, list->order)
    bytes += stored_size(&list->events.items[key->index]);
  *spilled = claim_extent(file, bytes);
  return write_events(file, list, spilled->extent) || fail(file, errno);
}

/* Returns the next `size` bytes, after moving the window if it does not hold them. */
static void *peek(struct spill_file *file, struct spilled_list *spilled, size_t size) {
  if (spilled->next + size > spilled->window_offset + spilled->window.count) {
    size_t wanted = MAX(size, SPILL_WINDOW);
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
  stored = stored ? peek(file, spilled, stored_size(&stored->event)) : NULL;
  if (!stored)
    return NULL;
  spilled->next += stored_size(&stored->event);
  stored->event.detail = stored->event.detail_size ? stored + 1 : NULL;
  *key = stored->key;
  return &stored->event;
}

void spill_release(struct spill_file *file, struct spilled_list *spilled) {
  APPEND(file->free_extents[spilled->extent_class], spilled->extent);
  free(spilled->window.items);
}

void spill_close(struct spill_file *file) {
  if (file->is_open)
    os_close(file->descriptor);
  for (size_t at = 0; at < EXTENT_CLASSES; at++)
    free(file->free_extents[at].items);
}
