/* hsa_amd_memory_async_batch_copy, made of single copies. */
#include "tests/hsa/newer/mock.h"

enum { MOST_LINKS = 1024 };

/* The signals that chain an operation's entries. They are kept until the runtime shuts down. */
static hsa_signal_t links[MOST_LINKS];
static size_t link_count;

static bool is_valid(const struct copy *copy, hsa_signal_t shared) {
  for (size_t at = 0; at < COUNT_OF(copy->unused); at++)
    if (copy->unused[at])
      return false;
  return copy->version == 1 && copy->source && copy->target && shared.handle &&
         copy->done.handle == shared.handle &&
         (copy->type == COPY_LINEAR || (copy->type == COPY_BROADCAST && copy->entries));
}

static hsa_signal_t new_link(void) {
  size_t at = FETCH_ADD(link_count, 1);
  if (at >= MOST_LINKS)
    die("too many entries in batches of copies");
  OLD(hsa_signal_create)(1, 0, NULL, &links[at]);
  return links[at];
}

/* Each entry waits for the one before, and the last counts the operation's signal down. */
static hsa_status_t start(const struct copy *copy, uint32_t after_count,
                          const hsa_signal_t *after) {
  if (!copy->entries)
    return OLD(hsa_amd_memory_async_copy)(copy->target, copy->target_agent, copy->source,
                                          copy->source_agent, copy->size, after_count, after,
                                          copy->done);
  bool has_lists = copy->type == COPY_LINEAR;
  hsa_status_t status = HSA_STATUS_SUCCESS;
  hsa_signal_t previous = {0};
  for (size_t at = 0; at < copy->entries && status == HSA_STATUS_SUCCESS; at++) {
    hsa_signal_t done = at + 1 == copy->entries ? copy->done : new_link();
    status = OLD(hsa_amd_memory_async_copy)(
        copy->targets[at], copy->target_agents[at], has_lists ? copy->sources[at] : copy->source,
        copy->source_agent, has_lists ? copy->sizes[at] : copy->size, at ? 1 : after_count,
        at ? &previous : after, done);
    previous = done;
  }
  return status;
}

hsa_status_t batch_copy(const struct copy *copies, uint32_t count, uint32_t after_count,
                        const hsa_signal_t *after) {
  if (!copies || !count || (after_count && !after))
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  for (size_t at = 0; at < count; at++)
    if (!is_valid(&copies[at], copies[0].done))
      return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  hsa_status_t status = HSA_STATUS_SUCCESS;
  for (size_t at = 0; at < count && status == HSA_STATUS_SUCCESS; at++)
    status = start(&copies[at], after_count, after_count ? after : NULL);
  return status;
}

void copies_stop(void) {
  while (link_count)
    OLD(hsa_signal_destroy)(links[--link_count]);
}
