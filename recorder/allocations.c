#include "recorder/allocations.h"

#include "recorder/lock.h"

#include <search.h>
#include <stdlib.h>

static uint64_t in_use[GTAP_SPACE_COUNT];
static struct guest_lock lock;
static void *ranges;
HOLD_ACROSS_FORKS(lock);

static void forget_all(void) {
  tdestroy(ranges, free);
  ranges = NULL;
  memset(in_use, 0, sizeof in_use);
}
/* A forked child cannot use its parent's device memory. */
AFTER_FORK_UNDER(lock, forget_all);

void allocations_forget(void) {
  if (!guest_lock(&lock))
    return;
  forget_all();
  guest_unlock(&lock);
}

void allocation_changed(const struct call *call, bool freed, enum gtap_memory_space space,
                        uint64_t handle, uint64_t bytes) {
  uint64_t change = freed ? -bytes : bytes;
  uint64_t fields[ALLOCATION_FIELDS] = {
      [ALLOCATION_FREED] = freed,
      [ALLOCATION_SPACE] = space,
      [ALLOCATION_HANDLE] = handle,
      [ALLOCATION_BYTES] = bytes,
      [ALLOCATION_IN_USE] = FETCH_ADD(in_use[space], change) + change,
  };
  if (call->writer)
    writer_write_numbers(call->writer, GTAP_ALLOCATION, (struct span){.start = call->span.start},
                         fields, COUNT_OF(fields));
}

/* Overlapping ranges are equal, so a one-byte range finds the allocation round it. */
static int compare_ranges(const void *left, const void *right) {
  const struct address_range *a = left;
  const struct address_range *b = right;
  return a->start + a->size <= b->start ? -1 : b->start + b->size <= a->start;
}

static struct address_range *find(const void *address) {
  struct address_range point = {.start = (uintptr_t)address, .size = 1};
  struct address_range **found = tfind(&point, &ranges, compare_ranges);
  return found ? *found : NULL;
}

static void range_changed(const struct call *call, bool freed, const struct address_range *range) {
  uint64_t handle = range->use == RANGE_OF_PROGRAM ? range->start : GTAP_UNKNOWN;
  if (range->use != RANGE_VIEW)
    allocation_changed(call, freed, range->space, handle, range->size);
}

void allocation_add_range(const struct call *call, const void *start, size_t size,
                          enum gtap_memory_space space) {
  allocation_add(call, (struct address_range){(uintptr_t)start, size, space, RANGE_OF_PROGRAM});
}

void allocation_add(const struct call *call, struct address_range range) {
  struct address_range *kept = range.start && range.size ? malloc(sizeof *kept) : NULL;
  if (!kept)
    return;
  *kept = range;
  if (!guest_lock(&lock)) {
    free(kept);
    return;
  }
  struct address_range **entry = tsearch(kept, &ranges, compare_ranges);
  bool added = entry && *entry == kept;
  guest_unlock(&lock);
  if (added)
    range_changed(call, false, &range);
  else
    free(kept);
}

void allocation_remove_range(const struct call *call, const void *start) {
  if (!guest_lock(&lock))
    return;
  struct address_range *range = find(start);
  bool removed =
      range && range->start == (uintptr_t)start && tdelete(range, &ranges, compare_ranges);
  guest_unlock(&lock);
  if (removed) {
    range_changed(call, true, range);
    free(range);
  }
}

struct address_range allocation_at(const void *address) {
  if (!guest_lock(&lock))
    return (struct address_range){.space = GTAP_SPACE_HOST};
  const struct address_range *found = find(address);
  struct address_range range = found ? *found : (struct address_range){.space = GTAP_SPACE_HOST};
  guest_unlock(&lock);
  return range;
}

enum gtap_command_kind allocation_copy_kind(const void *target, const void *source) {
  bool to_host = allocation_at(target).space == GTAP_SPACE_HOST;
  if (allocation_at(source).space == GTAP_SPACE_HOST)
    return to_host ? GTAP_KIND_HOST_TO_HOST : GTAP_KIND_HOST_TO_DEVICE;
  return to_host ? GTAP_KIND_DEVICE_TO_HOST : GTAP_KIND_DEVICE_TO_DEVICE;
}
