#include "recorder/allocations.h"

#include "base/map.h"
#include "recorder/lock.h"
#include "recorder/stacks.h"

#include <search.h>
#include <stdlib.h>

/* The sums are signed: frees may be reported first. */
struct memory_total {
  uint64_t in_use;
  uint64_t unrecorded;
  uint64_t stated;           /* `unrecorded`, as of the last record */
  uint64_t changed_at;       /* the tick of the last change that has no record */
  struct allocation nothing; /* of no bytes, in this pool */
};

static struct map totals_by_pool;
static struct guest_lock lock;
static void *ranges;
HOLD_ACROSS_FORKS(lock);

static void forget_all(void) {
  tdestroy(ranges, free);
  ranges = NULL;
  map_free_with_values(&totals_by_pool);
}
/* A forked child cannot use its parent's device memory. */
AFTER_FORK_UNDER(lock, forget_all);

void allocations_forget(void) {
  if (!guest_lock(&lock))
    return;
  forget_all();
  guest_unlock(&lock);
}

static uint64_t stack_of(const struct call *call, const struct allocation *allocation) {
  return allocation->is_unordered ? stack_widen(allocation->stack) : stack_of_call(call);
}

static uint64_t device_of(const struct allocation *allocation) {
  return allocation->space == GTAP_SPACE_DEVICE ? allocation->device : 0;
}

/* `total` is NULL if it is not known. */
static void write_change(const struct call *call, bool freed, const struct allocation *allocation,
                         const struct memory_total *total) {
  bool has_stack = !freed && allocation->bytes;
  uint64_t fields[ALLOCATION_FIELDS] = {
      [ALLOCATION_FREED] = freed,
      [ALLOCATION_SPACE] = allocation->space,
      [ALLOCATION_HANDLE] = allocation->handle,
      [ALLOCATION_BYTES] = allocation->bytes,
      [ALLOCATION_STACK] = has_stack ? stack_of(call, allocation) : GTAP_UNKNOWN,
      [ALLOCATION_IN_USE] = total ? (uint64_t)MAX((int64_t)total->in_use, 0) : GTAP_UNKNOWN,
      [ALLOCATION_DEVICE] = device_of(allocation) ? device_of(allocation) : GTAP_UNKNOWN,
      [ALLOCATION_UPLOADED] = allocation->uploaded && !freed ? allocation->uploaded : GTAP_UNKNOWN,
      [ALLOCATION_UNRECORDED] = allocation->is_unordered
                                    ? gtap_from_signed(total ? (int64_t)total->unrecorded : 0)
                                    : GTAP_UNKNOWN,
      [ALLOCATION_POOL_BYTES] = allocation->pool_bytes ? allocation->pool_bytes : GTAP_UNKNOWN,
  };
  writer_write_numbers(call->writer, GTAP_ALLOCATION, (struct span){.start = call->span.start},
                       fields, COUNT_OF(fields));
}

/* With the lock held. The tick at which recording went on with this total unstated, if that was
 * before `until`; or 0. It then counts as stated. */
static uint64_t take_unstated(struct memory_total *total, uint64_t until) {
  uint64_t resumed =
      total->unrecorded != total->stated ? selection_resumed_after(total->changed_at) : 0;
  if (!resumed || resumed > until)
    return 0;
  total->stated = total->unrecorded;
  return resumed;
}

static void restate(const struct memory_total *total, uint64_t ticks) {
  struct call call = {.writer = recorder_writer(), .span.start = ticks};
  if (call.writer)
    write_change(&call, false, &total->nothing, total);
}

static void restate_all(bool unordered, uint64_t until) {
  for (uint64_t resumed = 1; resumed && guest_lock(&lock);) {
    struct memory_total copy;
    resumed = 0;
    MAP_FOR_EACH (entry, &totals_by_pool) {
      struct memory_total *total = entry->value;
      if (total->nothing.is_unordered == unordered && (resumed = take_unstated(total, until))) {
        copy = *total;
        break;
      }
    }
    guest_unlock(&lock);
    if (resumed)
      restate(&copy, resumed);
  }
}

void allocations_restate_ordered(void) {
  restate_all(false, UINT64_MAX);
}

void allocations_restate_unordered(uint64_t heard_until) {
  restate_all(true, heard_until);
}

void allocations_restate_now(void) {
  struct call call = {0};
  call.writer = writer_if_recording(&call.span.start);
  if (!call.writer || !guest_lock(&lock))
    return;
  MAP_FOR_EACH (entry, &totals_by_pool) {
    struct memory_total *total = entry->value;
    total->stated = total->unrecorded;
    write_change(&call, false, &total->nothing, total);
  }
  guest_unlock(&lock);
}

static void add_to_total(struct memory_total *total, const struct call *call, bool freed,
                         const struct allocation *allocation) {
  uint64_t change = freed ? -allocation->bytes : allocation->bytes;
  total->in_use += change;
  total->nothing = (struct allocation){.space = allocation->space,
                                       .device = allocation->device,
                                       .handle = GTAP_UNKNOWN,
                                       .is_unordered = allocation->is_unordered};
  if (call->writer) {
    total->stated = total->unrecorded;
    return;
  }
  total->unrecorded += change;
  /* Any other is heard of in its call, so a pause that it was in is still open. */
  total->changed_at = allocation->is_unordered ? call->span.start : clock_ticks();
}

void allocation_changed(const struct call *call, bool freed, const struct allocation *allocation) {
  uint64_t pool = device_of(allocation) * GTAP_SPACE_COUNT + allocation->space + 1;
  struct memory_total before;
  struct memory_total after;
  uint64_t resumed = 0;
  bool is_locked = guest_lock(&lock);
  struct memory_total *total =
      is_locked ? map_get_or_add(&totals_by_pool, pool, sizeof *total) : NULL;
  if (total) {
    resumed = take_unstated(total, call->span.start);
    if (resumed)
      before = *total;
    add_to_total(total, call, freed, allocation);
    after = *total;
  }
  if (is_locked)
    guest_unlock(&lock);
  if (resumed)
    restate(&before, resumed);
  if (call->writer)
    write_change(call, freed, allocation, total ? &after : NULL);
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

static struct allocation allocation_of(const struct address_range *range) {
  return (struct allocation){.space = range->space,
                             .device = range->device,
                             .handle = range->use == RANGE_OF_PROGRAM ? range->start : GTAP_UNKNOWN,
                             .bytes = range->size};
}

void allocation_add_range(const struct call *call, const void *start, size_t size,
                          enum gtap_memory_space space) {
  allocation_add(call, (struct address_range){(uintptr_t)start, size, space, RANGE_OF_PROGRAM, 0});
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
  struct allocation allocation = allocation_of(&range);
  if (!added)
    free(kept);
  else if (range.use != RANGE_VIEW)
    allocation_changed(call, false, &allocation);
}

bool allocation_take_range(const void *start, struct allocation *taken) {
  if (!guest_lock(&lock))
    return false;
  struct address_range *range = find(start);
  bool removed =
      range && range->start == (uintptr_t)start && tdelete(range, &ranges, compare_ranges);
  guest_unlock(&lock);
  if (!removed)
    return false;
  bool is_counted = range->use != RANGE_VIEW;
  *taken = allocation_of(range);
  free(range);
  return is_counted;
}

void allocation_remove_range(const struct call *call, const void *start) {
  struct allocation taken;
  if (allocation_take_range(start, &taken))
    allocation_changed(call, true, &taken);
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
  return copy_direction(allocation_at(target).space == GTAP_SPACE_HOST,
                        allocation_at(source).space == GTAP_SPACE_HOST);
}
