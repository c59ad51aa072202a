#include "hsa_tools/kept_queues.h"

#include "base/environment.h"
#include "hsa_tools/newer_abi.h"
#include "hsa_tools/unseen.h"
#include "recorder/lock.h"

#include <stdlib.h>

enum { COOPERATIVE = -1 };

struct kept {
  struct kept *next;
  hsa_agent_t agent;
  int64_t group;        /* a priority, or COOPERATIVE */
  hsa_queue_t *handle;  /* NULL once it is released */
  hsa_queue_t *beneath; /* for the cooperative one */
  uint32_t users;
};

static struct guest_lock lock;
static struct kept *all_kept;

static struct kept *find(const hsa_queue_t *handle) {
  struct kept *kept = handle ? LOAD_ACQUIRE(all_kept) : NULL;
  while (kept && LOAD_RELAXED(kept->handle) != handle)
    kept = kept->next;
  return kept;
}

/* NULL if a new queue is due: all of the group are in use, and there are fewer than `most`. */
static struct kept *least_used(hsa_agent_t agent, int64_t group, uint64_t most) {
  struct kept *best = NULL;
  uint64_t count = 0;
  for (struct kept *kept = all_kept; kept; kept = kept->next) {
    if (!kept->handle || kept->agent.handle != agent.handle || kept->group != group)
      continue;
    count++;
    if (!best || LOAD_RELAXED(kept->users) < LOAD_RELAXED(best->users))
      best = kept;
  }
  return best && LOAD_RELAXED(best->users) && count < most ? NULL : best;
}

static hsa_status_t open_cooperative(const struct queue_request *request, struct kept *kept) {
  hsa_status_t status = queue_open_plain(request, &kept->handle);
  if (status != HSA_STATUS_SUCCESS || queue_share(request->agent, kept->handle))
    return status;
  kept->beneath = kept->handle;
  if ((status = queue_open(request, &kept->handle)) != HSA_STATUS_SUCCESS)
    REAL(hsa_queue_destroy)(kept->beneath);
  return status;
}

static hsa_status_t open_counted(const struct queue_request *request, int64_t priority,
                                 struct kept *kept) {
  hsa_status_t status = queue_open(request, &kept->handle);
  if (status == HSA_STATUS_SUCCESS)
    REAL(hsa_amd_queue_set_priority)(kept->handle, (hsa_amd_queue_priority_t)priority);
  return status;
}

static hsa_status_t add(const struct queue_request *request, int64_t group, struct kept **added) {
  struct kept *kept = calloc(1, sizeof *kept);
  if (!kept)
    return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  hsa_status_t status =
      group == COOPERATIVE ? open_cooperative(request, kept) : open_counted(request, group, kept);
  if (status != HSA_STATUS_SUCCESS) {
    free(kept);
    return status;
  }
  kept->agent = request->agent;
  kept->group = group;
  PUSH_ATOMICALLY(all_kept, kept, next);
  *added = kept;
  return status;
}

static hsa_status_t take(const struct queue_request *request, int64_t group, uint64_t most,
                         hsa_queue_t **handle) {
  if (!guest_lock(&lock))
    return HSA_STATUS_ERROR;
  struct kept *kept = least_used(request->agent, group, most);
  hsa_status_t status = kept ? HSA_STATUS_SUCCESS : add(request, group, &kept);
  if (kept) {
    FETCH_ADD(kept->users, 1);
    *handle = kept->handle;
  }
  guest_unlock(&lock);
  return status;
}

hsa_status_t kept_queues_take_cooperative(const struct queue_request *request,
                                          hsa_queue_t **handle) {
  return take(request, COOPERATIVE, 1, handle);
}

bool kept_queues_give_back(const hsa_queue_t *handle) {
  struct kept *kept = find(handle);
  if (kept)
    FETCH_ADD(kept->users, UINT32_MAX);
  return kept;
}

static uint32_t runtime_setting(const char *variable, const char *fallback) {
  return (uint32_t)strtoul(variable_or(variable, fallback), NULL, 10);
}

/* The runtime's counted queues take no handler. These follow its rules and its variables. */
static hsa_status_t acquire_counted(hsa_agent_t agent, uint32_t type, uint32_t priority,
                                    void (*callback)(hsa_status_t, hsa_queue_t *, void *),
                                    void *data, uint64_t flags, hsa_queue_t **handle) {
  const struct queue_request request = {
      agent, runtime_setting("HSA_COUNTED_QUEUE_SIZE", "16384"), type, callback, data, 0, 0};
  hsa_status_t refusal = HSA_STATUS_ERROR_INVALID_ARGUMENT;
  if (handle && type == HSA_QUEUE_TYPE_MULTI && priority <= HSA_AMD_QUEUE_PRIORITY_HIGH)
    refusal = take(&request, priority, runtime_setting("GPU_MAX_HW_QUEUES", "4"), handle);
  if (refusal == HSA_STATUS_SUCCESS)
    return refusal;
  hsa_status_t status = REAL_AS(__typeof__(acquire_counted), hsa_amd_counted_queue_acquire)(
      agent, type, priority, callback, data, flags, handle);
  if (status == HSA_STATUS_SUCCESS)
    unseen_refused_queue(refusal);
  return status;
}

static struct kept *find_counted(const hsa_queue_t *handle) {
  struct kept *kept = find(handle);
  return kept && kept->group != COOPERATIVE ? kept : NULL;
}

static hsa_status_t release_counted(hsa_queue_t *handle) {
  const struct kept *kept = find_counted(handle);
  if (kept && LOAD_RELAXED(kept->users) && kept_queues_give_back(handle))
    return HSA_STATUS_SUCCESS;
  return REAL_AS(__typeof__(release_counted), hsa_amd_counted_queue_release)(handle);
}

/* A counted queue is shared, so the runtime refuses to change it. */
static hsa_status_t set_priority(hsa_queue_t *handle, hsa_amd_queue_priority_t priority) {
  return find_counted(handle) ? HSA_STATUS_ERROR_INVALID_QUEUE
                              : REAL(hsa_amd_queue_set_priority)(handle, priority);
}

static hsa_status_t set_mask(const hsa_queue_t *handle, uint32_t bits, const uint32_t *mask) {
  return find_counted(handle) ? HSA_STATUS_ERROR_INVALID_QUEUE
                              : REAL(hsa_amd_queue_cu_set_mask)(handle, bits, mask);
}

static hsa_status_t get_info(hsa_queue_t *handle, uint32_t attribute, void *value) {
  const struct kept *kept =
      attribute == QUEUE_INFO_USE_COUNT && value ? find_counted(handle) : NULL;
  if (!kept)
    return REAL_AS(__typeof__(get_info), hsa_amd_queue_get_info)(handle, attribute, value);
  *(uint32_t *)value = LOAD_RELAXED(kept->users);
  return HSA_STATUS_SUCCESS;
}

/* The runtime crashes as it shuts down if its cooperative queue is still referred to. So the
 * intercept queue's reference is given back too, and that queue is never used again. */
static void release(const struct kept *kept) {
  if (kept->beneath) {
    queue_abandon(kept->handle);
    REAL(hsa_queue_destroy)(kept->beneath);
    REAL(hsa_queue_destroy)(kept->beneath);
  } else {
    queue_destroy(kept->handle);
  }
}

void kept_queues_release_unused(void) {
  if (!guest_lock(&lock))
    return;
  for (struct kept *kept = all_kept; kept; kept = kept->next) {
    if (kept->handle && !LOAD_RELAXED(kept->users)) {
      release(kept);
      STORE_RELAXED(kept->handle, NULL);
    }
  }
  guest_unlock(&lock);
}

void kept_queues_stop(void) {
  for (struct kept *kept; (kept = all_kept); free(kept))
    all_kept = kept->next;
}

const struct hook kept_queue_hooks[] = {
    HOOK(hsa_amd_counted_queue_acquire, acquire_counted),
    HOOK(hsa_amd_counted_queue_release, release_counted),
    HOOK(hsa_amd_queue_set_priority, set_priority),
    HOOK(hsa_amd_queue_cu_set_mask, set_mask),
    HOOK(hsa_amd_queue_get_info, get_info),
    {0},
};
