#include "layer/loaders.h"

#include "base/os/exiting.h"
#include "layer/wrappers.h"
#include "recorder/limits.h"

#include <stdlib.h>
#include <string.h>

cl_icd_dispatch driver;

static struct loader {
  struct loader *earlier;
  size_t number;
  const char *path;
  cl_icd_dispatch table;
} * latest;

static bool exit_handlers_needed;

void loaders_need_exit_handlers(void) {
  STORE_RELAXED(exit_handlers_needed, true);
}

void loaders_at_exit(void (*handler)(void)) {
  if (LOAD_RELAXED(exit_handlers_needed) || os_tears_down_threads)
    os_at_exit(handler);
}

static any_function entry_of(const cl_icd_dispatch *table, size_t offset) {
  any_function entry = NULL;
  memcpy(&entry, (const char *)table + offset, sizeof entry);
  return entry;
}

static void set_entry(cl_icd_dispatch *table, size_t offset, any_function entry) {
  memcpy((char *)table + offset, &entry, sizeof entry);
}

/* A function that the loader lacks stays unwrapped, as do those past the last slot. */
static void fill_table(struct loader *loader, const cl_icd_dispatch *target, size_t bytes) {
  for (size_t offset = 0; offset < bytes; offset += sizeof(any_function)) {
    if (!entry_of(target, offset))
      continue;
    if (!entry_of(&driver, offset))
      set_entry(&driver, offset, entry_of(target, offset));
    set_entry(&loader->table, offset, entry_of(wrappers.dispatch, offset));
  }
  for (size_t at = 0; loader->number < SLOT_COUNT && at < wrappers.per_loader_count; at++) {
    const struct loader_function *function = &wrappers.per_loader[at];
    if (function->offset < bytes && entry_of(target, function->offset)) {
      function->real[loader->number] = entry_of(target, function->offset);
      set_entry(&loader->table, function->offset, function->thunks[loader->number]);
    }
  }
}

const cl_icd_dispatch *loaders_add(const char *path, const cl_icd_dispatch *target,
                                   cl_uint *entries) {
  for (const struct loader *known = latest; known; known = known->earlier)
    if (!path || !known->path || strcmp(known->path, path) == 0)
      return NULL;
  struct loader *loader = calloc(1, sizeof *loader);
  if (!loader)
    return NULL;
  loader->earlier = latest;
  loader->number = latest ? latest->number + 1 : 0;
  if (loader->number >= SLOT_COUNT)
    limit_passed(LIMIT_DRIVERS);
  loader->path = path;
  latest = loader;
  *entries = MIN(*entries, sizeof loader->table / sizeof(any_function));
  fill_table(loader, target, *entries * sizeof(any_function));
  return &loader->table;
}
