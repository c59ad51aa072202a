#include "cupti_bridge/nvtx_registry.h"

#include "recorder/lock.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

enum { BUCKETS = 4093 };

struct registered {
  struct registered *next;
  enum registered_kind kind;
  const char *domain;
  uint64_t id;
  const void *value;
};

static struct registered *buckets[BUCKETS];
static struct guest_lock lock;
static void *handles;
HOLD_ACROSS_FORKS(lock);

static int compare_texts(const void *a, const void *b) {
  return strcmp(a, b);
}

const char *registry_handle(const char *text) {
  char *copy = strdup(text ? text : "");
  if (!guest_lock(&lock)) {
    free(copy);
    return NULL;
  }
  char **entry = copy ? tsearch(copy, &handles, compare_texts) : NULL;
  const char *handle = entry ? *entry : NULL;
  guest_unlock(&lock);
  if (handle != copy)
    free(copy);
  return handle;
}

static struct registered **bucket_of(const char *domain, uint64_t id) {
  return &buckets[((uintptr_t)domain + id) % BUCKETS];
}

const void *registry_find(enum registered_kind kind, const char *domain, uint64_t id) {
  /* Pairs with the push in registry_add. */
  const struct registered *entry = LOAD_ACQUIRE(*bucket_of(domain, id));
  while (entry && (entry->id != id || entry->domain != domain || entry->kind != kind))
    entry = entry->next;
  return entry ? entry->value : NULL;
}

bool registry_add(enum registered_kind kind, const char *domain, uint64_t id, void *value) {
  if (registry_find(kind, domain, id) == value)
    return true;
  struct registered *entry = malloc(sizeof *entry);
  if (!entry)
    return false;
  *entry = (struct registered){.kind = kind, .domain = domain, .id = id, .value = value};
  PUSH_ATOMICALLY(*bucket_of(domain, id), entry, next);
  return true;
}
