/* Queues that the runtime shares out and keeps until it shuts down: each device's cooperative one,
 * and the counted ones of releases after 7.2. The intercept queues that take their place are kept
 * too. Destroying the cooperative one would delete the runtime's own queue beneath it. */
#pragma once

#include "hsa_tools/queues.h"

hsa_status_t kept_queues_take_cooperative(const struct queue_request *request,
                                          hsa_queue_t **handle);
/* Returns false if it is not a kept queue. */
bool kept_queues_give_back(const hsa_queue_t *handle);

extern const struct hook kept_queue_hooks[];

void kept_queues_release_unused(void);
void kept_queues_stop(void);
